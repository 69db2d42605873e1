import { LRUCache } from 'lru-cache';
import type { Embedder } from './embedder.ts';

const QUERIES_KEPT = 1000;

/** One question is embedded for routing and again for each search. */
export function cacheQueries(embed: Embedder['embedQuery']): Embedder['embedQuery'] {
  const queries = new LRUCache<string, Promise<Float32Array>>({ max: QUERIES_KEPT });
  return async (text) => {
    let vector = queries.get(text);
    if (!vector) {
      vector = embed(text);
      queries.set(text, vector);
      vector.catch(() => queries.delete(text));
    }
    // A copy, so that a caller may change it or hand it to a worker.
    return (await vector).slice();
  };
}
