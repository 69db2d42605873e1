import { cp, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { meanOf, ndcgAt } from '@shirabe/cli/scoring';
import { Feedback, Job, JobAccepted, Optimization, Release, Run } from '@shirabe/contracts';
import type { z } from 'zod';
import { changeIn, partsOf, readClaims, thirds, type Claim } from './learning/parts.ts';
import { drive, timesOf, type Load } from './speed/load.ts';
import { search, withShirabe, type Shirabe } from './speed/shirabe.ts';

// Learning through the public API, on a copy of a data folder that holds the set as a collection of its name.

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, timed: { type: 'boolean' } },
});
const [folder, original] = positionals;
if (!folder || !original) throw new Error('Usage: learning.ts SET_FOLDER DATA_FOLDER [--seed N] [--timed]');
const { collection, claims } = await readClaims(folder);
const { rated, rest } = thirds(claims, Number(values.seed));
const home = await mkdtemp(join(tmpdir(), 'shirabe-learning-'));
/** Questions that are timed before the optimisation, during it and after it. */
const TIMED = values.timed ? 100 : 0;

function citesRight({ citations }: Run, { relevant }: Claim): boolean {
  return citations.some((one) => one.collection === collection && relevant.includes(one.document_id));
}

async function each(some: Claim[], clients: number, send: (claim: Claim) => Promise<unknown>): Promise<Load> {
  const load = await drive(some, clients, send);
  if (load.errors > 0) throw new Error(`${load.errors} requests failed.`);
  return load;
}

async function measure({ post }: Shirabe): Promise<Map<Claim, Record<string, number>>> {
  const scores = new Map<Claim, Record<string, number>>();
  await each(rest, 2, async (claim) => {
    const hits = await search(post, { query: claim.question, collections: [collection], k: 50 });
    const run = await post('/v1/ask', { question: claim.question }, Run);
    scores.set(claim, {
      'nDCG@10': ndcgAt(
        10,
        hits.map(({ document_id }) => document_id),
        claim.relevant,
      ),
      'cites a relevant document': Number(citesRight(run, claim)),
      'cites only others': Number(run.status === 'answered' && !citesRight(run, claim)),
    });
  });
  return scores;
}

async function learn(shirabe: Shirabe): Promise<void> {
  const { url, post } = shirabe;
  const headers = { authorization: `Bearer ${(await readFile(join(home, 'admin.key'), 'utf8')).trim()}` };
  const get = async <Reply>(path: string, reply: z.ZodType<Reply>) =>
    reply.parse(await (await fetch(new URL(path, url), { headers })).json());
  const timeQuestions = async () =>
    timesOf(await each(rest.slice(0, TIMED), 1, ({ question }) => post('/v1/ask', { question }, Run)));

  const before = await measure(shirabe);
  await each(rated, 2, async (claim) => {
    const run = await post('/v1/ask', { question: claim.question }, Run);
    const documents = claim.relevant.slice(0, 20).map((document_id) => ({ collection, document_id }));
    await post(
      '/v1/feedback',
      { run_id: run.run_id, rating: citesRight(run, claim) ? 'up' : 'down', documents },
      Feedback,
    );
  });
  const idle = await timeQuestions();

  const started = performance.now();
  const { job_id } = await post('/v1/optimizations', { activate: true }, JobAccepted);
  const meanwhile = await timeQuestions();
  while ((await get(`/v1/jobs/${job_id}`, Job)).finished_at === null) await setTimeout(500);
  const { detail, release_id } = await get(`/v1/optimizations/${job_id}`, Optimization);
  console.log(
    `${rated.length} ratings, ${Math.round((performance.now() - started) / 1000)} s. ${detail ?? 'The job failed.'}`,
  );
  const evidence = release_id === null ? null : (await get(`/v1/releases/${release_id}`, Release)).evidence;
  if (evidence) console.table([...evidence.gains, ...evidence.guards].map(({ measure: _, ...row }) => row));

  const after = await measure(shirabe);
  const rows = Object.entries(partsOf(rated, rest)).flatMap(([part, some]) =>
    Object.keys(before.values().next().value ?? {}).map((name) => {
      const [was = [], is = []] = [before, after].map((scores) =>
        some.map((claim) => scores.get(claim)?.[name] ?? NaN),
      );
      const [from, to] = [was, is].map((scores) => meanOf(scores).value.toFixed(3));
      return {
        part,
        questions: some.length,
        measure: name,
        before: from,
        after: to,
        change: changeIn(is, was),
      };
    }),
  );
  console.table(rows);
  if (TIMED === 0) return;
  console.table({
    'questions before': idle,
    'while optimising': meanwhile,
    'under the release': await timeQuestions(),
  });
}

try {
  await cp(original, home, { recursive: true });
  await withShirabe({ home, collections: [collection] }, learn);
} finally {
  await rm(home, { recursive: true });
}
