import { batches } from '@shirabe/database';
import type { Collection } from 'chromadb';
import retry from 'p-retry';
import type { Candidate } from './keyword-index.ts';
import { cosine } from './vector-store.ts';

/** Chroma binds each id of a filter as an SQLite variable, and fails on 30,000. */
const IDS_PER_FILTER = 10_000;
const UNFILTERED_PAGE = 2_000;
/** What a search gets when it meets a write that Chroma has applied to its records and not yet to its graph. */
const HALF_WRITTEN = /Error finding id|Nothing found on disk/;

interface Search {
  vector: Float32Array;
  k: number;
  among?: number[];
}

async function query(collection: Collection, { vector, k, among }: Search): Promise<Candidate[]> {
  const { ids, distances } = await collection.query({
    queryEmbeddings: [Array.from(vector)],
    nResults: k,
    // Not the `ids` option, which fails on an id that the collection doesn't hold.
    where: among && { passage: { $in: among } },
    include: ['distances'],
  });
  return (ids[0] ?? []).map((id, at) => ({ passage_id: Number(id), score: 1 - (distances[0]?.[at] ?? 1) }));
}

/** The graph loses its way to most copies of a vector that is stored many times, as boilerplate is. */
async function queryFully(
  collection: Collection,
  { vector, k, among }: Required<Search>,
): Promise<Candidate[]> {
  const page = await query(collection, { vector, k, among });
  if (page.length >= Math.min(k, among.length)) return page;
  const found = new Set(page.map(({ passage_id }) => passage_id));
  const { ids, embeddings } = await collection.get({
    ids: among.filter((id) => !found.has(id)).map(String),
    limit: k,
    include: ['embeddings'],
  });
  const scores = embeddings.map((embedding) => cosine(vector, Float32Array.from(embedding)));
  return page.concat(ids.map((id, at) => ({ passage_id: Number(id), score: scores[at] ?? 0 })));
}

async function queryAmong(
  collection: Collection,
  { vector, k }: Search,
  allowed: Set<number>,
): Promise<Candidate[]> {
  // A long filter is slow, and usually passes so much that the nearest of all hold a full page.
  if (allowed.size > UNFILTERED_PAGE) {
    const nearest = await query(collection, { vector, k: UNFILTERED_PAGE });
    const passing = nearest.filter(({ passage_id }) => allowed.has(passage_id));
    if (passing.length >= k) return passing.slice(0, k);
  }
  const pages = await Promise.all(
    batches([...allowed], IDS_PER_FILTER).map((among) => queryFully(collection, { vector, k, among })),
  );
  return pages
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, k);
}

export function searchChroma(
  collection: Collection,
  search: Search,
  signal: AbortSignal,
): Promise<Candidate[]> {
  return retry(
    () => (search.among ? queryAmong(collection, search, new Set(search.among)) : query(collection, search)),
    {
      shouldRetry: ({ error }) => HALF_WRITTEN.test(error.message),
      retries: Infinity,
      minTimeout: 20,
      maxTimeout: 100,
      signal,
    },
  );
}
