import { access, readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { defaultTuning, EmbeddingSettings, Tuning } from '@shirabe/contracts';
import { openDatabase } from '@shirabe/database';
import { createEmbedder } from '@shirabe/models';
import { fitStanding, isAnswered } from './fit-evidence.ts';
import { fitQuoter, isQuoted, quotables } from './fit-quoter.ts';
import { Searched, searchSets } from './fit-searches.ts';
import { shareOf } from './fit-weights.ts';
import { readLines } from './sets.ts';

const USAGE = `Usage: node bench/src/fit.ts --searches FILE [--database COPY.db --models FOLDER [--embedding FOLDER] FOLDER=COLLECTION...] [--tuning FILE]
Fits tuning.evidence.standing and tuning.quoting.weights to the tuning halves of the sets, and scores the defaults or a tuning.
With --database, a copy of a SQLite database that no Shirabe has open, it first searches and writes the --searches file.
--models is the folder of downloaded models, such as ~/.cache/shirabe/models. --embedding is the database's
model, if that is not the default: a multilingual one, with translated questions, fits the model across languages.`;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: { searches: text, database: text, models: text, embedding: text, tuning: text },
  allowPositionals: true,
});
if (!values.searches || (values.database && !(values.models && positionals.length > 0))) {
  console.error(USAGE);
  process.exit(2);
}

if (values.database && values.models) {
  await access(values.database);
  const db = openDatabase({ databasePath: values.database });
  const embedder = createEmbedder(
    EmbeddingSettings.parse({ model: values.embedding && resolve(values.embedding) }),
    { cache: values.models },
  );
  const sets = positionals.map((set) => set.split('=')).map(([folder = '', name = '']) => ({ folder, name }));
  try {
    const found = await Array.fromAsync(
      searchSets(db, embedder, sets),
      (search) => `${JSON.stringify(search)}\n`,
    );
    await writeFile(values.searches, found);
  } finally {
    await Promise.all([embedder.close(), db.destroy()]);
  }
}

const tuning = values.tuning
  ? Tuning.parse(JSON.parse(await readFile(values.tuning, 'utf8')))
  : defaultTuning;
const searches = await readLines(values.searches, Searched);
const quotable = quotables(searches, tuning);
const standing = {
  hybrid: fitStanding(searches, 'hybrid', tuning),
  keywords: fitStanding(searches, 'keywords', tuning),
  across: fitStanding(searches, 'across', tuning),
};
console.log(JSON.stringify({ evidence: { standing }, quoting: { weights: fitQuoter(quotable) } }, null, 2));

console.table(
  [...Map.groupBy(searches, ({ set }) => set)].map(([name, some]) => {
    const of = (...kinds: Searched['kind'][]) => some.filter(({ kind }) => kinds.includes(kind));
    return {
      set: name,
      answered: shareOf(of('own'), (search) => isAnswered(search, tuning)),
      abstained: shareOf(of('unanswerable', 'left out'), (search) => !isAnswered(search, tuning)),
      'quote holds the answer': shareOf(
        quotable.filter(({ set }) => set === name),
        (one) => isQuoted(one, tuning),
      ),
    };
  }),
);
