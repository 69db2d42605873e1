import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { readLines } from './sets.ts';
import { drive, rounded, timesOf } from './speed/load.ts';
import { readQuestions } from './speed/questions.ts';
import { search, withShirabe } from './speed/shirabe.ts';
import { openDataFolder } from './speed/stored.ts';

const WARM_UP = 50;
const DOCUMENTS = 2000;
/** A pause between searches, as an unbroken run of them would hold the ingestion back. */
const PAUSE_MS = 50;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { searches: { type: 'string', default: '150' } },
});
const [home, set, corpus] = positionals;
if (!home || !set || !corpus) {
  console.error(
    'Usage: node bench/src/search-while-ingesting.ts DATA_FOLDER SET_FOLDER[=COLLECTION] OTHER_CORPUS.jsonl [--searches N]',
  );
  console.error(
    'The other corpus is added to the collection that is searched, so give a copy of the data folder.',
  );
  process.exit(2);
}

const questions = await readQuestions([set]);
const collection = questions[0]?.collection ?? '';
const collections = [collection];
const count = Number(values.searches);
const documents = await readLines(corpus, z.object({ id: z.string(), title: z.string(), text: z.string() }));

await withShirabe({ home, collections }, async ({ post }) => {
  const measure = async (searches: number) => {
    const total = { milliseconds: [] as number[], errors: 0, seconds: 0 };
    for (const { question } of questions.splice(0, searches)) {
      const { milliseconds, errors } = await drive([question], 1, (query) =>
        search(post, { query, collections }),
      );
      total.milliseconds.push(...milliseconds);
      total.errors += errors;
      await setTimeout(PAUSE_MS);
    }
    return timesOf(total);
  };
  await measure(Math.min(WARM_UP, count));
  const idle = await measure(count);

  const upload = { documents: documents.slice(0, DOCUMENTS) };
  const { job_id } = await post(
    `/v1/collections/${collection}/documents`,
    upload,
    z.object({ job_id: z.string() }),
  );
  const started = performance.now();
  const ingesting = await measure(count);
  const db = openDataFolder(home);
  const job = await db.selectFrom('jobs').selectAll().where('id', '=', job_id).executeTakeFirstOrThrow();
  await db.destroy();
  if (job.status !== 'running') throw new Error(`The ingestion was ${job.status} before the searches ended.`);
  console.table({ idle, ingesting });
  console.log(
    `${job.completed} documents went in during those ${rounded((performance.now() - started) / 1000)} s.`,
  );
});
