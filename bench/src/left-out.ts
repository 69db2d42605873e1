import { join } from 'node:path';
import { holdsText } from '@shirabe/cli/scoring';
import { SetDocument, SetQuery, shuffled, writeSet } from './left-out-files.ts';
import { readLines } from './sets.ts';

const LEFT_OUT_SHARE = 0.3;
const LONGEST_ANSWER = 200;

const [source, folder, seed = '1'] = process.argv.slice(2);
if (!source || !folder) {
  console.error('Usage: node bench/src/left-out.ts SOURCE FOLDER [SEED]');
  console.error(
    'Writes a copy of a set in which some questions have lost their documents, and so have no answer.',
  );
  process.exit(2);
}

const corpus = await readLines(join(source, 'corpus.jsonl'), SetDocument);
const texts = new Map(corpus.map(({ id, text }) => [id, text]));

// A quote can only hold an answer that is short and that stands in a relevant document.
const quotable = (await readLines(join(source, 'queries.jsonl'), SetQuery)).flatMap((query) => {
  const answers = query.answers.filter(
    (answer) =>
      answer.length <= LONGEST_ANSWER &&
      !/^(?:yes|no)$/i.test(answer) &&
      query.relevant.some((id) => holdsText(texts.get(id) ?? '', [answer])),
  );
  return query.answerable && answers.length > 0 ? [{ ...query, answers }] : [];
});

const gone = new Set<string>();
const hasLostAll = ({ relevant }: { relevant: string[] }) => relevant.every((id) => gone.has(id));
for (const { relevant } of shuffled(quotable, ({ question }) => question, seed)) {
  if (quotable.filter(hasLostAll).length >= LEFT_OUT_SHARE * quotable.length) break;
  for (const id of relevant) gone.add(id);
}

await writeSet(
  folder,
  corpus.filter(({ id }) => !gone.has(id)),
  quotable.flatMap((query) => {
    if (hasLostAll(query)) return [{ ...query, relevant: [], answers: [], answerable: false }];
    // With only some of its documents, nobody can say whether a question has an answer.
    return query.relevant.some((id) => gone.has(id)) ? [] : [query];
  }),
);
