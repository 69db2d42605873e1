import type { Database, Tables } from '@shirabe/database';
import { sql, type SelectQueryBuilder } from 'kysely';
import { passagesIn, type Scope } from '../documents/scope.ts';
import type { Candidate } from './keyword-index.ts';
import type { VectorStore } from './vector-store.ts';

export type PassageIds = SelectQueryBuilder<Tables, keyof Tables, { id: number }>;

const LONGEST_LIST = 1000;

async function admitted(db: Database, scope: Scope, candidates: Candidate[]): Promise<Candidate[]> {
  if (candidates.length === 0) return [];
  const asked = candidates.map(({ passage_id }) => passage_id);
  const rows = await passagesIn(db, { ...scope, collectionId: undefined })
    .select('passages.id')
    .where('passages.id', 'in', asked)
    .execute();
  const ids = new Set(rows.map(({ id }) => id));
  return candidates.filter(({ passage_id }) => ids.has(passage_id));
}

/** As one value: a row for each id would cost more than finding it. */
export async function listIds(db: Database, among: PassageIds): Promise<number[]> {
  const { rows } = await sql<{ ids: string | null }>`
    select string_agg(cast(id as text), ',') as ids from ${among} as allowed`.execute(db);
  return JSON.parse(`[${rows[0]?.ids ?? ''}]`) as number[];
}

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
    const allowed = await admitted(db, scope, ranked.slice(0, k));
    if (allowed.length < k) allowed.push(...(await admitted(db, scope, ranked.slice(k))));
    if (allowed.length >= k || ranked.length < limit) return allowed.slice(0, k);
    limit = Math.ceil((2 * k * limit) / allowed.length);
  }
  return rank(k, passagesIn(db, scope).select('passages.id'));
}

export function nearestInScope(
  db: Database,
  store: VectorStore,
  { vector, scope, k }: { vector: Float32Array; scope: Scope; k: number },
): Promise<Candidate[]> {
  return bestInScope(db, scope, k, async (limit, among) =>
    store.nearest(vector, limit, among && (await listIds(db, among))),
  );
}
