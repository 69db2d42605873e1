import type { Database } from '@shirabe/database';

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
    .select(['indexes.id as index_id', 'passages.id']);
}

function queue(trx: Database, rows: ReturnType<typeof pairs>): Promise<unknown> {
  return trx
    .insertInto('index_backlog')
    .columns(['index_id', 'passage_id'])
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
    .innerJoin('passages', 'passages.id', 'index_backlog.passage_id')
    .innerJoin('versions', 'versions.id', 'passages.version_id')
    .select('passage_id')
    .where('index_id', '=', indexId)
    .where('passage_id', '>', after)
    .where('versions.state', '=', versionIds ? 'pending' : 'current')
    .orderBy('passage_id')
    .limit(limit);
  const rows = await (versionIds ? missing.where('versions.id', 'in', versionIds) : missing).execute();
  return rows.map(({ passage_id }) => passage_id);
}

/** Whether an index holds every current passage. */
export async function isWhole(db: Database, { id }: { id: number }): Promise<boolean> {
  return (await missingFrom(db, id, { limit: 1 })).length === 0;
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

/** How many passages an index should hold, counted up to `most`. A purge may be taking retired ones out, so they don't count. */
export async function countHeld(
  db: Database,
  index: { id: number; collection_id: number },
  most = Number.MAX_SAFE_INTEGER,
): Promise<number> {
  const held = db
    .selectFrom('versions')
    .innerJoin('passages', 'passages.version_id', 'versions.id')
    .select('passages.id')
    .where('versions.collection_id', '=', index.collection_id)
    .where('versions.state', 'in', ['current', 'pending'])
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('index_backlog')
            .select('index_id')
            .where('index_id', '=', index.id)
            .whereRef('passage_id', '=', 'passages.id'),
        ),
      ),
    )
    .limit(most);
  const { count } = await db
    .selectFrom(held.as('held'))
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  return count;
}
