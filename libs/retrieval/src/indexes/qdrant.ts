import { QdrantClient, type Schemas } from '@qdrant/js-client-rest';
import { batches } from '@shirabe/database';
import {
  IDS_PER_WRITE,
  ignoreMissingIndex,
  Refusal,
  SEARCH_MS,
  storeFailure,
  WRITE_MS,
  writeBatches,
  type Address,
} from './remote-store.ts';
import type { VectorServer, VectorStore } from './vector-store.ts';

/** How many candidates a search of the graph keeps. Qdrant's default is 100, no more than a page. */
const BEAM = 400;

function connect({ url, key }: Address, timeout: number): QdrantClient {
  const { origin, protocol, pathname } = new URL(url);
  return new QdrantClient({
    // The client would drop the URL's path, and take a URL with no port to mean 6333.
    url: origin,
    port: protocol === 'https:' ? 443 : 80,
    prefix: pathname.replace(/\/$/, ''),
    // With `apiKey` it prints a warning on plain HTTP, which is usual inside a cluster.
    headers: { 'api-key': key },
    timeout,
    checkCompatibility: false,
  });
}

/** The client doesn't export the class of its HTTP errors. */
function rethrowAsRefusal(error: { status?: number; data?: { status?: { error?: string } } }): never {
  throw error.status ? new Refusal(error.status, error.data?.status?.error) : (error as Error);
}

function confirm({ status }: Schemas['UpdateResult']): void {
  if (status !== 'completed') throw new DOMException(`The write is ${status}`, 'TimeoutError');
}

type Ask = <Result>(
  request: (client: QdrantClient) => Promise<Result>,
  recover?: (error: unknown) => Result,
) => Promise<Result>;

/** Searches and writes each get a client, and so never wait for one another's connections. */
function asker(address: Address, timeout: number): Ask {
  let client: QdrantClient | undefined;
  return async (request, recover) => {
    try {
      return await request((client ??= connect(address, timeout)))
        .catch(rethrowAsRefusal)
        .catch(recover);
    } catch (error) {
      throw storeFailure('Qdrant', address, error);
    }
  };
}

function qdrantStore(name: string, read: Ask, write: Ask): VectorStore {
  return {
    async create(size) {
      await write(
        (client) => client.createCollection(name, { vectors: { size, distance: 'Cosine' } }),
        (error) => {
          if (error instanceof Refusal && error.message.includes('already exists')) return false;
          throw error;
        },
      );
    },

    async drop() {
      await write((client) => client.deleteCollection(name), ignoreMissingIndex);
    },

    async upsert(all) {
      for (const batch of writeBatches(all)) {
        const points = batch.map(({ passageId, vector }) => ({ id: passageId, vector: Array.from(vector) }));
        await write((client) => client.upsert(name, { points, wait: true }).then(confirm));
      }
    },

    async remove(passageIds) {
      for (const points of batches(passageIds, IDS_PER_WRITE))
        await write(
          (client) => client.delete(name, { points, wait: true }).then(confirm),
          ignoreMissingIndex,
        );
    },

    count: () =>
      read(async (client) => (await client.count(name, { exact: true })).count, ignoreMissingIndex),

    async nearest(vector, k, among) {
      if (among?.length === 0) return [];
      return read(async (client) => {
        const { points } = await client.query(name, {
          query: Array.from(vector),
          limit: k,
          filter: among && { must: [{ has_id: among }] },
          params: { hnsw_ef: Math.max(k, BEAM) },
        });
        return points.map(({ id, score }) => ({ passage_id: Number(id), score }));
      });
    },
  };
}

/** Qdrant, with one collection for each index. A point is a passage's id and vector, with no payload. */
export function qdrantServer(address: Address): VectorServer {
  const [read, write] = [asker(address, SEARCH_MS), asker(address, WRITE_MS)];
  return {
    open: (name) => qdrantStore(name, read, write),
    describe: () =>
      read(async (client) => {
        // The version is given without a key, so it alone would not check one.
        await client.getCollections();
        return `Qdrant ${(await client.versionInfo()).version}`;
      }),
  };
}
