import { basename, join } from 'node:path';
import { meanOf, ndcgAt, pairedDifference, type Estimate } from '@shirabe/cli/scoring';
import { limits, Run, SearchReply, Turn } from '@shirabe/contracts';
import { z } from 'zod';
import { halfOf, Query, readLines } from './sets.ts';

const [folder, collection = basename(folder ?? '')] = process.argv.slice(2);
const { SHIRABE_URL: url = '', SHIRABE_KEY: key = '' } = process.env;
if (!folder || !url || !key) {
  console.error('Usage: SHIRABE_URL=… SHIRABE_KEY=… node bench/src/follow-ups.ts FOLDER [COLLECTION]');
  console.error("Compares questions asked with their history and alone. Add the set's corpus first.");
  process.exit(2);
}

async function send(method: string, route: string, body?: object): Promise<unknown> {
  const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
  const response = await fetch(`${url}/v1/${route}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.status === 204 ? undefined : response.json();
}

const FollowUp = Query.extend({ history: z.array(Turn).default([]) });
type FollowUp = z.infer<typeof FollowUp>;

/** The ranking is that of the first query that the run really searched with, over distinct documents. */
async function score({ question, relevant, answerable }: FollowUp, history: Turn[]) {
  const collections = [collection];
  const run = Run.parse(await send('POST', 'ask', { question, history, collections }));
  await send('DELETE', `threads/${run.thread_id}`);
  if (!answerable || relevant.length === 0) return { abstains: Number(run.status === 'abstained') };
  const query = history.length > 0 ? (run.queries[0] ?? question) : question;
  const { hits, degraded } = SearchReply.parse(
    await send('POST', 'search', { query, collections, k: limits.hits }),
  );
  if (degraded[0]) throw new Error(degraded[0].detail);
  return {
    'nDCG@10': ndcgAt(
      10,
      hits.map(({ document_id }) => document_id),
      relevant,
    ),
    'cites a relevant document': Number(
      run.citations.some(({ document_id }) => relevant.includes(document_id)),
    ),
  };
}

type Scores = Awaited<ReturnType<typeof score>>;
const results: { half: string; alone: Scores; followed: Scores }[] = [];
for (const query of await readLines(join(folder, 'queries.jsonl'), FollowUp))
  results.push({
    half: halfOf(query.question),
    alone: await score(query, []),
    followed: await score(query, query.history),
  });

const shown = ({ value, low, high }: Estimate): string =>
  `${value.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;

for (const measure of ['nDCG@10', 'cites a relevant document', 'abstains'] as const) {
  console.log(measure === 'abstains' ? 'abstains, where there is no answer' : measure);
  console.table(
    ['tuning', 'held out', 'all'].map((half) => {
      const some = results.filter((one) => half === 'all' || one.half === half);
      const alone = some.flatMap((one) => one.alone[measure] ?? []);
      const followed = some.flatMap((one) => one.followed[measure] ?? []);
      return {
        half,
        questions: alone.length,
        alone: meanOf(alone).value.toFixed(3),
        'with history': meanOf(followed).value.toFixed(3),
        'difference (95%)': shown(pairedDifference(followed, alone)),
      };
    }),
  );
}
