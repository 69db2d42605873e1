import { SetDocument, SetQuery, shuffled, writeSet } from './left-out-files.ts';
import { readLines } from './sets.ts';

const [corpusFile, translatedFile, folder, size = '300'] = process.argv.slice(2);
if (!corpusFile || !translatedFile || !folder || !(Number(size) > 0)) {
  console.error('Usage: node bench/src/languages.ts CORPUS.jsonl TRANSLATED.jsonl FOLDER [DOCUMENTS]');
  console.error(
    'Writes a set of the translated questions, their relevant documents and a seeded sample of the rest.',
  );
  process.exit(2);
}

const queries = await readLines(translatedFile, SetQuery);
const relevant = new Set(queries.flatMap((query) => query.relevant));
const corpus = shuffled(await readLines(corpusFile, SetDocument), ({ id }) => id, '1');
const relevantFirst = corpus.toSorted((a, b) => Number(relevant.has(b.id)) - Number(relevant.has(a.id)));
await writeSet(folder, relevantFirst.slice(0, Math.max(relevant.size, Number(size))), queries);
