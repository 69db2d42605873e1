import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EmbeddingSettings } from '@shirabe/contracts';
import { openSqlite } from '@shirabe/database';
import { createEmbedder } from '@shirabe/models';
import envPaths from 'env-paths';
import { z } from 'zod';
import { timeCommand, withHost, type Settings, type Timed } from './ingestion-commands.ts';
import { readLines } from './sets.ts';

const [folder, most = '400'] = process.argv.slice(2);
if (!folder || !(Number(most) >= 10)) {
  console.error('Usage: node bench/src/ingestion.ts FOLDER [DOCUMENTS], where FOLDER holds corpus.jsonl');
  process.exit(2);
}

const Row = z.object({ title: z.string().nullish(), text: z.string() });
const rows = (await readLines(join(folder, 'corpus.jsonl'), Row)).slice(0, Number(most));
const corpus = rows.map(({ title, text }, at) => ({ title: title ?? `Document ${at}`, text }));
const scratch = await mkdtemp(join(tmpdir(), 'shirabe-bench-'));

async function asFiles(name: string, documents: typeof corpus): Promise<string> {
  const path = join(scratch, name);
  await mkdir(path);
  for (const [at, { title, text }] of documents.entries())
    await writeFile(join(path, `${at}.md`), `# ${title}\n\n${text}\n`);
  return path;
}

function newHome(name: string, config = ''): Settings & { SHIRABE_HOME: string } {
  return { SHIRABE_HOME: join(scratch, `home-${name}`), SHIRABE_CONFIG: config };
}

function sync(path: string, home: Settings, samples = false): Promise<Timed> {
  return timeCommand(['sync', 'bench', path, '--json'], home, { samples });
}

/** The median of three. */
async function unchangedSeconds(path: string, home: Settings): Promise<number> {
  const times: number[] = [];
  while (times.length < 3) {
    const { seconds, stdout } = await sync(path, home);
    z.object({ job_ids: z.tuple([]) }).parse(JSON.parse(stdout));
    times.push(seconds);
  }
  return times.sort((a, b) => a - b)[1] ?? NaN;
}

/** The distinct texts of a collection's passages. Each must have its embedding, or the rate would flatter. */
async function embeddedTexts(home: string): Promise<string[]> {
  const db = openSqlite(join(home, 'shirabe.db'), { readonly: true });
  const passages = await db
    .selectFrom('passages')
    .innerJoin('collections', 'collections.id', 'passages.collection_id')
    .leftJoin('embeddings', 'embeddings.text_hash', 'passages.text_hash')
    .select(['search_text', 'embeddings.model'])
    .where('collections.name', '=', 'bench')
    .execute();
  await db.destroy();
  if (passages.some(({ model }) => model === null)) throw new Error('Some passages were not embedded.');
  return [...new Set(passages.map(({ search_text }) => search_text))];
}

/** The model in its own process, already loaded, with no parsing, storing or indexing. */
async function bareSeconds(texts: string[]): Promise<number> {
  const cache = join(process.env.SHIRABE_CACHE ?? envPaths('shirabe', { suffix: '' }).cache, 'models');
  const embedder = createEmbedder(EmbeddingSettings.parse({}), { cache });
  try {
    await embedder.embedPassages(['Warm up.']);
    const started = performance.now();
    await embedder.embedPassages(texts);
    return (performance.now() - started) / 1000;
  } finally {
    await embedder.close();
  }
}

const round = (value: number): number => Number(value.toFixed(2));

function speedUp(first: number, unchanged: number): object {
  return {
    'first s': round(first),
    'unchanged s': round(unchanged),
    'times faster': round(first / unchanged),
  };
}

function growth(small: Timed, large: Timed): object {
  return {
    s: round(small.seconds),
    's at 10×': round(large.seconds),
    'time ×': round(large.seconds / small.seconds),
    MB: Math.round(small.megabytes),
    'MB at 10×': Math.round(large.megabytes),
    'memory ×': round(large.megabytes / small.megabytes),
  };
}

try {
  const whole = await asFiles('whole', corpus);
  const hosted = newHome('hosted');
  const warmUp = await asFiles('warm-up', [{ title: 'Warm up', text: 'The model is loaded.' }]);
  // The launcher builds a stale checkout, which must not be timed.
  await timeCommand(['--version'], hosted);
  const [first, unchanged] = await withHost(hosted, async () => {
    await timeCommand(['add', 'warm-up', warmUp], hosted);
    return [(await sync(whole, hosted)).seconds, await unchangedSeconds(whole, hosted)] as const;
  });
  const texts = await embeddedTexts(hosted.SHIRABE_HOME);
  const bare = await bareSeconds(texts);
  console.log(`Passages a second, on ${corpus.length} documents with ${texts.length} distinct passages`);
  console.table([
    {
      sync: round(texts.length / first),
      'bare model': round(texts.length / bare),
      ratio: round(bare / first),
    },
  ]);

  const alone = newHome('alone');
  const firstAlone = await sync(whole, alone, true);
  console.log('An unchanged sync against the first, as whole commands');
  console.table({
    'with shirabe up running': speedUp(first, unchanged),
    'starting the services itself': speedUp(firstAlone.seconds, await unchangedSeconds(whole, alone)),
  });

  const tenth = await asFiles(
    'tenth',
    corpus.filter((_, at) => at % 10 === 0),
  );
  const copies = Array.from({ length: 10 }, (_, copy) =>
    corpus.map(({ title, text }) => ({ title: `${title} ${copy}`, text })),
  );
  const tenfold = await asFiles('tenfold', copies.flat());
  // The model takes most of the time, and would hide any other step that grew faster than its input.
  const noModel = join(scratch, 'keywords.yaml');
  await writeFile(noModel, 'embedding: { model: none }');
  const growths = {
    'a tenth, then all': growth(await sync(tenth, newHome('tenth'), true), firstAlone),
    'all, then ten copies; no model': growth(
      await sync(whole, newHome('once', noModel), true),
      await sync(tenfold, newHome('tenfold', noModel), true),
    ),
  };
  console.log('Time and peak memory at ten times the input, start-up included');
  console.table(growths);
} finally {
  await rm(scratch, { recursive: true, force: true });
}
