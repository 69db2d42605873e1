import type { Database, Tables } from '@shirabe/database';
import type { SelectQueryBuilder } from 'kysely';
import { passagesIn, type Scope } from '../documents/scope.ts';
import type { Candidate } from './keyword-index.ts';
import type { VectorStore } from './vector-store.ts';

export type PassageIds = SelectQueryBuilder<Tables, keyof Tables, { id: number }>;

const LONGEST_LIST = 1000;

/**
 * The best `k` in scope of an index's ranking. Only the database knows who may read what, so a change of groups
 * holds at once in every store. Listing a whole scope costs as much as the search, and most callers may read much
 * of it, so this first checks a longer list of the best of all. The result is the same either way.
 */
export async function bestInScope(
  db: Database,
  scope: Scope,
  k: number,
  rank: (limit: number, among?: PassageIds) => Promise<Candidate[]>,
): Promise<Candidate[]> {
  for (let limit = Math.ceil(k * 1.5) + 10; limit <= LONGEST_LIST;) {
    const ranked = await rank(limit);
    const allowed = await passagesIn(db, { ...scope, collectionId: undefined })
      .select('passages.id')
      .where(
        'passages.id',
        'in',
        ranked.map(({ passage_id }) => passage_id),
      )
      .execute();
    const ids = new Set(allowed.map(({ id }) => id));
    if (ids.size >= k || ranked.length < limit)
      return ranked.filter(({ passage_id }) => ids.has(passage_id)).slice(0, k);
    limit = Math.ceil((2 * k * limit) / ids.size);
  }
  return rank(k, passagesIn(db, scope).select('passages.id'));
}

export function nearestInScope(
  db: Database,
  store: VectorStore,
  { vector, scope, k }: { vector: Float32Array; scope: Scope; k: number },
): Promise<Candidate[]> {
  return bestInScope(db, scope, k, async (limit, among) =>
    store.nearest(
      vector,
      limit,
      (await among?.execute())?.map(({ id }) => id),
    ),
  );
}
