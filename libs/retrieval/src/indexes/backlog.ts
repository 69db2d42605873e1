import type { Database } from '@shirabe/database';
import { sql } from 'kysely';

// A passage joins each index's backlog when its version is staged or the index is added, and leaves once the index holds it.

/** Puts all of a collection's passages in an index's backlog. */
export async function queueCollection(
  trx: Database,
  index: { id: number; collection_id: number },
): Promise<void> {
  await queue(trx, pairs(trx).where('indexes.id', '=', index.id));
}

/** Puts a version's passages in the backlog of each index of its collection. */
export async function queueVersion(trx: Database, versionId: number): Promise<void> {
  await queue(trx, pairs(trx).where('version_id', '=', versionId));
}

function pairs(trx: Database) {
  return trx
    .selectFrom('passages')
    .innerJoin('indexes', 'indexes.collection_id', 'passages.collection_id')
    .select(['indexes.id as index_id', 'passages.id', 'passages.version_id']);
}

function queue(trx: Database, rows: ReturnType<typeof pairs>): Promise<unknown> {
  return trx
    .insertInto('index_backlog')
    .columns(['index_id', 'passage_id', 'version_id'])
    .expression(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The first passages that an index lacks: of these pending versions, or else of any current one. */
export async function missingFrom(
  db: Database,
  indexId: number,
  { limit, versionIds, after = 0 }: { limit: number; versionIds?: number[]; after?: number },
): Promise<number[]> {
  const missing = db
    .selectFrom('index_backlog')
    .innerJoin('versions', 'versions.id', 'index_backlog.version_id')
    .select('passage_id')
    .where('index_id', '=', indexId)
    .where('passage_id', '>', after)
    .where('versions.state', '=', versionIds ? 'pending' : 'current')
    .orderBy('passage_id')
    .limit(limit);
  const rows = await (versionIds ? missing.where('version_id', 'in', versionIds) : missing).execute();
  return rows.map(({ passage_id }) => passage_id);
}

/** Whether an index holds every current passage. */
export async function isWhole(db: Database, { id }: { id: number }): Promise<boolean> {
  // Every search asks, so this steps from version to version: one large pending document has many passages.
  const next = sql`select min(version_id) from index_backlog where index_id = ${id}`;
  const { rows } = await sql`
    with recursive waiting (id) as (
      ${next} union all select (${next} and version_id > waiting.id) from waiting where id is not null)
    select 1 from waiting where (select state from versions where versions.id = waiting.id) = 'current' limit 1`.execute(
    db,
  );
  return rows.length === 0;
}

/** Takes passages out of an index's backlog, and returns those that were in it. */
export async function markHeld(trx: Database, indexId: number, ids: number[]): Promise<Set<number>> {
  const rows = await trx
    .deleteFrom('index_backlog')
    .where('index_id', '=', indexId)
    .where('passage_id', 'in', ids)
    .returning('passage_id')
    .execute();
  return new Set(rows.map(({ passage_id }) => passage_id));
}

/** The passages that an index should hold. A purge may be taking retired ones out, so they are left out. */
function heldBy(db: Database, index: { id: number; collection_id: number }) {
  return db
    .selectFrom('versions')
    .innerJoin('passages', 'passages.version_id', 'versions.id')
    .where('versions.collection_id', '=', index.collection_id)
    .where('versions.state', 'in', ['current', 'pending'])
    .where((eb) =>
      eb.not(
        eb.exists(
          eb
            .selectFrom('index_backlog')
            .select('index_id')
            .where('index_id', '=', index.id)
            .whereRef('passage_id', '=', 'passages.id'),
        ),
      ),
    );
}

export async function holdsAny(
  db: Database,
  index: { id: number; collection_id: number },
  id?: number,
): Promise<boolean> {
  const held = heldBy(db, index).select('passages.id').limit(1);
  return (
    (await (id === undefined ? held : held.where('passages.id', '=', id)).executeTakeFirst()) !== undefined
  );
}

export function countHeld(
  db: Database,
  index: { id: number; collection_id: number },
): Promise<{ count: number; newest: number | null }> {
  return heldBy(db, index)
    .select((eb) => [
      eb.fn.countAll<number>().as('count'),
      eb.fn.max<number | null>('passages.id').as('newest'),
    ])
    .executeTakeFirstOrThrow();
}
