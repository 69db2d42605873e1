import { batches } from '@shirabe/database';
import type { ChromaClient, Collection } from 'chromadb';
import retry from 'p-retry';
import { checkDatabase, chromaClient, type ChromaAddress } from './chroma-client.ts';
import type { Candidate } from './keyword-index.ts';
import {
  IDS_PER_WRITE,
  ignoreMissingIndex,
  SEARCH_MS,
  storeFailure,
  WRITE_MS,
  writeBatches,
} from './remote-store.ts';
import type { VectorServer, VectorStore } from './vector-store.ts';

const HNSW = { space: 'cosine', max_neighbors: 32, ef_construction: 200, ef_search: 800 } as const;
/** Chroma binds each id of a filter as an SQLite variable, and fails somewhere below 30,000. */
const IDS_PER_FILTER = 10_000;
const UNFILTERED_PAGE = 2_000;
/** What a search gets when it meets a write that Chroma has applied to its records and not yet to its graph. */
const HALF_WRITTEN = /Error finding id|Nothing found on disk/;

async function query(
  collection: Collection,
  vector: Float32Array,
  k: number,
  among?: number[],
): Promise<Candidate[]> {
  const { ids, distances } = await collection.query({
    queryEmbeddings: [Array.from(vector)],
    nResults: k,
    // Not the `ids` option, which fails on an id that the collection doesn't hold.
    where: among && { passage: { $in: among } },
    include: ['distances'],
  });
  return (ids[0] ?? []).map((id, at) => ({ passage_id: Number(id), score: 1 - (distances[0]?.[at] ?? 1) }));
}

async function queryAmong(
  collection: Collection,
  vector: Float32Array,
  k: number,
  among: Set<number>,
): Promise<Candidate[]> {
  // A long filter is slow, and usually passes so much that the nearest of all hold a full page.
  if (among.size > UNFILTERED_PAGE) {
    const nearest = await query(collection, vector, UNFILTERED_PAGE);
    const passing = nearest.filter(({ passage_id }) => among.has(passage_id));
    if (passing.length >= k) return passing.slice(0, k);
  }
  const pages = await Promise.all(
    batches([...among], IDS_PER_FILTER).map((ids) => query(collection, vector, k, ids)),
  );
  return pages
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, k);
}

async function ask<Result>(
  address: ChromaAddress,
  timeout: number,
  request: (client: ChromaClient, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = AbortSignal.timeout(timeout);
  try {
    return await request(chromaClient(address, signal), signal);
  } catch (error) {
    throw storeFailure('Chroma', address, error);
  }
}

function chromaStore(address: ChromaAddress, name: string): VectorStore {
  // Looked up each time: a handle holds an id, which changes when any replica makes the collection again.
  const use = <Result>(
    timeout: number,
    request: (collection: Collection) => Promise<Result>,
    recover?: (error: unknown) => Result,
  ): Promise<Result> =>
    ask(address, timeout, (client) => client.getCollection({ name }).then(request).catch(recover));

  return {
    // Chroma takes the dimensions from the first vector.
    async create() {
      await ask(address, WRITE_MS, (client) =>
        client.getOrCreateCollection({ name, embeddingFunction: null, configuration: { hnsw: HNSW } }),
      );
    },

    drop: () =>
      ask(address, WRITE_MS, (client) => client.deleteCollection({ name }).catch(ignoreMissingIndex)),

    async upsert(points) {
      for (const batch of writeBatches(points)) {
        await use(WRITE_MS, (collection) =>
          collection.upsert({
            ids: batch.map(({ passageId }) => String(passageId)),
            embeddings: batch.map(({ vector }) => Array.from(vector)),
            metadatas: batch.map(({ passageId }) => ({ passage: passageId })),
          }),
        );
      }
    },

    async remove(passageIds) {
      for (const ids of batches([...new Set(passageIds)].map(String), IDS_PER_WRITE))
        await use(WRITE_MS, (collection) => collection.delete({ ids }), ignoreMissingIndex);
    },

    count: () => use(SEARCH_MS, (collection) => collection.count(), ignoreMissingIndex),

    nearest: (vector, k, among) =>
      ask(address, SEARCH_MS, async (client, signal) => {
        const collection = await client.getCollection({ name });
        return retry(
          () => (among ? queryAmong(collection, vector, k, new Set(among)) : query(collection, vector, k)),
          {
            shouldRetry: ({ error }) => HALF_WRITTEN.test(error.message),
            retries: Infinity,
            minTimeout: 20,
            maxTimeout: 100,
            signal,
          },
        );
      }),
  };
}

/** Chroma, with one collection for each index. A record is a passage's id and vector, with no text. */
export function chromaServer(address: ChromaAddress): VectorServer {
  return {
    open: (name) => chromaStore(address, name),
    describe: () =>
      ask(address, SEARCH_MS, async (client, signal) => {
        await checkDatabase(address, signal);
        // Chroma tells the version of its API, not of its release.
        return `Chroma (API ${await client.version()})`;
      }),
  };
}
