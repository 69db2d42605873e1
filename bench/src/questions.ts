import { join } from 'node:path';
import { Run, SearchReply } from '@shirabe/contracts';
import type { z } from 'zod';
import { byHalf, halfOf, Query, readLines, type Half } from './sets.ts';

const [folder, collection, only] = process.argv.slice(2);
const { SHIRABE_URL: url, SHIRABE_KEY: key } = process.env;
if (!folder || !collection || !url || !key) {
  console.error(
    'Usage: SHIRABE_URL=… SHIRABE_KEY=… node bench/src/questions.ts FOLDER COLLECTION [--search-only]',
  );
  console.error('FOLDER holds queries.jsonl, and its corpus.jsonl has been added to COLLECTION.');
  process.exit(2);
}

async function post<Reply>(path: string, body: object, reply: z.ZodType<Reply>): Promise<Reply> {
  const headers = { authorization: `Bearer ${key ?? ''}`, 'content-type': 'application/json' };
  const response = await fetch(new URL(path, url), { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return reply.parse(await response.json());
}

function ndcgAt10(ranked: string[], relevant: string[]): number {
  const gain = (ids: string[]) =>
    ids.slice(0, 10).reduce((sum, id, at) => sum + (relevant.includes(id) ? 1 / Math.log2(at + 2) : 0), 0);
  return gain([...new Set(ranked)]) / gain(relevant);
}

function squeezed(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

type Measure = 'ndcg' | 'routed' | 'searched' | 'answered' | 'cited' | 'holds' | 'abstained';
type Result = { half: Half; milliseconds: number } & Partial<Record<Measure, number>>;

async function search({ question, relevant }: Query): Promise<{ ndcg: number }> {
  const { hits, degraded } = await post(
    '/v1/search',
    { query: question, collections: [collection], k: 100 },
    SearchReply,
  );
  const fault = degraded.find(({ code }) => code !== 'unsupported_language');
  if (fault) throw new Error(fault.detail);
  return {
    ndcg: ndcgAt10(
      hits.map(({ document_id }) => document_id),
      relevant,
    ),
  };
}

async function measure(query: Query): Promise<Result | undefined> {
  const { question, relevant, answers, answerable, answer_in_text } = query;
  const hasAnswer = answerable && relevant.length > 0;
  const started = performance.now();
  const timed = () => ({ half: halfOf(question), milliseconds: performance.now() - started });
  if (only === '--search-only') return hasAnswer ? { ...(await search(query)), ...timed() } : undefined;

  const run = await post('/v1/ask', { question }, Run);
  const common = timed();
  if (!hasAnswer) return { ...common, abstained: Number(run.status === 'abstained') };

  const expected = answer_in_text ? answers.map(squeezed).filter(Boolean) : [];
  return {
    ...common,
    ...(await search(query)),
    routed: Number(run.route.collections[0] === collection),
    searched: run.route.collections.length,
    answered: Number(run.status === 'answered'),
    cited: Number(run.citations.some(({ document_id }) => relevant.includes(document_id))),
    holds:
      expected.length > 0
        ? Number(expected.some((text) => squeezed(run.answer.replace(/\[\d+\]/g, '')).includes(text)))
        : undefined,
  };
}

const results: Result[] = [];
for (const query of await readLines(join(folder, 'queries.jsonl'), Query)) {
  const result = await measure(query);
  if (result) results.push(result);
}

console.table(
  byHalf(results, (some) => {
    const mean = (field: Measure) => {
      const values = some.flatMap((result) => result[field] ?? []);
      return values.length > 0 ? Number((values.reduce((a, b) => a + b) / values.length).toFixed(3)) : null;
    };
    const times = some.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
    return {
      questions: some.length,
      'nDCG@10': mean('ndcg'),
      routed: mean('routed'),
      searched: mean('searched'),
      answered: mean('answered'),
      'cites relevant': mean('cited'),
      'holds answer': mean('holds'),
      abstained: mean('abstained'),
      'median ms': Math.round(times[Math.floor(times.length / 2)] ?? 0),
    };
  }),
);
