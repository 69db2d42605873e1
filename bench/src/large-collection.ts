import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { meanOf } from '@shirabe/cli/scoring';
import { IssuedKey, limits } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import { exactVectors } from './peers/baselines.ts';
import { defaultEmbedder } from './peers/embedder.ts';
import { addLargeCollection, LARGE, TEAMS } from './speed/blends.ts';
import { drive, poster, rounded, timesOf, type Load } from './speed/load.ts';
import { readQuestions } from './speed/questions.ts';
import { search, withShirabe, type Shirabe } from './speed/shirabe.ts';
import { openDataFolder } from './speed/stored.ts';

const PASSAGES = 100_000;
const WARM_UP = 20;
const RECALL_AT = 50;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { searches: { type: 'string', default: '60' } },
});
const [home, ...sets] = positionals;
if (!home || sets.length === 0) {
  console.error('Usage: node bench/src/large-collection.ts DATA_FOLDER SET_FOLDER... [--searches N]');
  console.error(`The first run adds the collection "${LARGE}" to the data folder, so give a copy.`);
  process.exit(2);
}
const count = Number(values.searches);
const collections = [LARGE];
const asked = (await readQuestions(sets)).map(({ question }) => question);
const pools = Object.groupBy(asked, languageOf);

/** Short ones are used once each. A long one is a run of other questions, cut at the limit. */
function* queriesOf(pool: string[] = [], isLong: boolean): Generator<string, never> {
  for (let at = 0; ; at++) {
    const from = (at * (isLong ? 37 : 1)) % pool.length;
    yield isLong
      ? [...pool.slice(from), ...pool.slice(0, from)].join('\n').slice(0, limits.questionCharacters)
      : (pool[from] ?? '');
  }
}
const kinds = {
  English: queriesOf(pools.en, false),
  Japanese: queriesOf(pools.ja, false),
  'long English': queriesOf(pools.en, true),
  'long Japanese': queriesOf(pools.ja, true),
};
const next = (queries: Generator<string, never>, length: number) =>
  Array.from({ length }, () => queries.next().value);
const mixed = (length: number) =>
  Object.values(kinds).flatMap((queries) => next(queries, Math.ceil(length / 4)));

async function measureTimes(shirabe: Shirabe): Promise<void> {
  const loads = new Map<string, Load>();
  let megabytes = 0;
  const measure = async (post: Shirabe['post'], queries: string[]) => {
    const load = await drive(queries, 1, (query) => search(post, { query, collections }));
    megabytes = Math.max(megabytes, await shirabe.megabytes());
    return load;
  };
  const warmUp = await measure(shirabe.post, mixed(Math.min(WARM_UP, count)));
  for (const [kind, queries] of Object.entries(kinds))
    loads.set(kind, await measure(shirabe.post, next(queries, count)));
  for (const teams of [90, 50, 10, 1]) {
    const groups = Array.from({ length: teams }, (_, at) => `team-${at}`);
    const { key } = await shirabe.post('/v1/keys', { name: 'bench', role: 'reader', groups }, IssuedKey);
    loads.set(
      `all four, may read ${(100 * teams) / TEAMS}%`,
      await measure(poster(shirabe.url, key), mixed(count)),
    );
  }
  const each = [...loads.values()];
  const milliseconds = each.flatMap((load) => load.milliseconds);
  loads.set('all of these', {
    milliseconds,
    errors: each.reduce((sum, { errors }) => sum + errors, 0),
    seconds: 0,
  });
  loads.set('warm-up, not counted', warmUp);
  console.table(Object.fromEntries([...loads].map(([name, load]) => [name, timesOf(load)])));
  console.log(`Resident, all processes: ${rounded(megabytes)} MB at most`);
}

/** With all the weight on vectors, the hits are the vector index's own. */
async function measureRecall(dataFolder: string): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'shirabe-bench-'));
  const config = join(folder, 'vectors.yaml');
  await writeFile(config, 'tuning: { retrieval: { vector_weight: 1, foreign_vector_weight: 1 } }');
  const db = openDataFolder(dataFolder);
  const [nearest, embedder] = [await exactVectors(db, LARGE), defaultEmbedder()];
  const recalls: number[] = [];
  await withShirabe(
    { home: dataFolder, collections, settings: { SHIRABE_CONFIG: config } },
    async ({ post }) => {
      for (const query of mixed(count / 2)) {
        const hits = await search(post, { query, collections, k: RECALL_AT });
        const found = new Set(hits.map(({ document_id, location }) => `${document_id} ${location.start}`));
        const exact = nearest(await embedder.embedQuery(query), RECALL_AT);
        recalls.push(
          exact.filter(({ document_id, position }) => found.has(`${document_id} ${position}`)).length /
            RECALL_AT,
        );
      }
    },
  );
  await Promise.all([embedder.close(), db.destroy(), rm(folder, { recursive: true })]);
  console.log(
    `Recall of the ${RECALL_AT} nearest: ${meanOf(recalls).value.toFixed(3)}, over ${recalls.length} questions`,
  );
}

const db = openDataFolder(home, { readonly: false });
const isThere = await db.selectFrom('collections').select('id').where('name', '=', LARGE).executeTakeFirst();
if (!isThere) await addLargeCollection(db, PASSAGES);
await db.destroy();
// Shirabe is started anew after it has built the indexes, so that the memory is that of searching.
if (!isThere) await withShirabe({ home, collections }, () => Promise.resolve());
await withShirabe({ home, collections }, measureTimes);
await measureRecall(home);
