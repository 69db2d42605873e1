import type { Database } from '@shirabe/database';
import { sql, type RawBuilder } from 'kysely';
import { passagesIn, type Scope } from '../documents/scope.ts';
import type { Candidate } from './keyword-index.ts';

/**
 * The best `k` rows in scope of a virtual table's ranking. Listing a whole scope costs as much as the search,
 * and most callers may read nearly everything, so this first checks a slightly longer list of the best rows of all.
 * The result is the same either way.
 */
export async function bestInScope(
  db: Database,
  scope: Scope,
  k: number,
  rank: (limit: number, allowedIds?: RawBuilder<unknown>) => RawBuilder<Candidate>,
): Promise<Candidate[]> {
  const limit = Math.ceil(k * 1.5) + 10;
  const { rows } = await rank(limit).execute(db);
  const allowed = await passagesIn(db, { ...scope, collectionId: undefined })
    .select('passages.id')
    .where(
      'passages.id',
      'in',
      rows.map(({ passage_id }) => passage_id),
    )
    .execute();
  const ids = new Set(allowed.map(({ id }) => id));
  if (ids.size >= k || rows.length < limit)
    return rows.filter(({ passage_id }) => ids.has(passage_id)).slice(0, k);
  return (await rank(k, sql`${passagesIn(db, scope).select('passages.id')}`).execute(db)).rows;
}
