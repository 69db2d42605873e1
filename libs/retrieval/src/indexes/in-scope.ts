import type { Database } from '@shirabe/database';
import stringify from 'fast-json-stable-stringify';
import { sql } from 'kysely';
import { passagesIn, type Scope } from '../documents/scope.ts';
import type { Candidate } from './keyword-index.ts';
import type { VectorStore } from './vector-store.ts';

const LONGEST_LIST = 1000;

/** One search may need a scope's passages three times. They are kept only as long as its snapshot. */
const listed = new WeakMap<Database, Map<string, Set<number>>>();

/** Every passage in scope, which in a large collection costs as much as a search. */
export async function listScope(db: Database, scope: Scope): Promise<Set<number>> {
  const lists = listed.get(db) ?? new Map<string, Set<number>>();
  if (db.isTransaction) listed.set(db, lists);
  const known = lists.get(stringify(scope));
  if (known) return known;
  // As one value: a row for each id would cost more than finding it.
  const { ids } = await passagesIn(db, scope)
    .select(sql<string | null>`string_agg(cast(passages.id as text), ',')`.as('ids'))
    .executeTakeFirstOrThrow();
  const list = new Set(JSON.parse(`[${ids ?? ''}]`) as number[]);
  lists.set(stringify(scope), list);
  return list;
}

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

/**
 * The best `k` in scope of an index's ranking. Only the database knows who may read what, so a change of groups
 * holds at once in every store. Most callers may read much of a collection, so unless the scope has been listed
 * already, this first checks a longer list of the best of all. The result is the same either way.
 */
export async function bestInScope(
  db: Database,
  scope: Scope,
  k: number,
  rank: (limit: number, among?: Set<number>) => Promise<Candidate[]>,
): Promise<Candidate[]> {
  const isListed = listed.get(db)?.has(stringify(scope));
  for (let limit = Math.ceil(k * 1.5) + 10; !isListed && limit <= LONGEST_LIST;) {
    const ranked = await rank(limit);
    const allowed = await admitted(db, scope, ranked.slice(0, k));
    if (allowed.length < k) allowed.push(...(await admitted(db, scope, ranked.slice(k))));
    if (allowed.length >= k || ranked.length < limit) return allowed.slice(0, k);
    limit = Math.ceil((2 * k * limit) / allowed.length);
  }
  return rank(k, await listScope(db, scope));
}

export function nearestInScope(
  db: Database,
  store: VectorStore,
  { vector, scope, k }: { vector: Float32Array; scope: Scope; k: number },
): Promise<Candidate[]> {
  let scanned: Candidate[] | undefined;
  return bestInScope(db, scope, k, async (limit, among) => {
    if (among || !store.scans) return store.nearest(vector, limit, among && [...among]);
    scanned ??= await store.nearest(vector, LONGEST_LIST);
    return scanned.slice(0, limit);
  });
}
