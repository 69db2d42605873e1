import { batches } from '@shirabe/database';
import type { ChromaClient, Collection } from 'chromadb';
import { checkDatabase, chromaClient, type ChromaAddress } from './chroma-client.ts';
import { searchChroma } from './chroma-search.ts';
import {
  IDS_PER_WRITE,
  ignoreMissingIndex,
  SEARCH_MS,
  storeFailure,
  WRITE_MS,
  writeBatches,
} from './remote-store.ts';
import type { VectorServer, VectorStore } from './vector-store.ts';

const HNSW = {
  space: 'cosine',
  max_neighbors: 32,
  ef_construction: 200,
  ef_search: 800,
  // With the default of 1,000 unsaved records, the first searches after a load stalled for up to 15 s.
  sync_threshold: 16,
} as const;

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
      ask(address, SEARCH_MS, async (client, signal) =>
        searchChroma(await client.getCollection({ name }), { vector, k, among }, signal),
      ),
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
