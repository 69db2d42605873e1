import { messageOf, ragAddress, ShirabeError } from '@shirabe/contracts';
import { sql, type Insertable, type Selectable } from 'kysely';
import pRetry from 'p-retry';
import { ragServices } from '../catalogue.ts';
import { migrate } from '../migrate.ts';
import { isPostgres } from '../postgres.ts';
import { checkIntegrity, openSqlite } from '../sqlite.ts';
import type { Database, Tables } from '../tables.ts';
import { takeTurn } from '../transactions.ts';
import { BACKUP_MARK, contentsOf, type Contents } from './contents.ts';
import { copyCounter, copyRows, tablesOf, type Table } from './copy.ts';

async function openBackup(path: string): Promise<Database> {
  let file: Database | undefined;
  try {
    file = openSqlite(path);
    const { rows } = await sql<{ application_id: number }>`pragma application_id`.execute(file);
    if (rows[0]?.application_id !== BACKUP_MARK) throw new Error('"shirabe backup" did not write it');
    await checkIntegrity(file);
    await migrate(file);
    return file;
  } catch (cause) {
    await file?.destroy();
    throw new ShirabeError(
      'invalid_request',
      `The file can't be restored, and nothing was changed: ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** A new install has only each service's first collection, which is open to all. */
async function refuseIfUsed(trx: Database): Promise<void> {
  const { collections, documents, runs } = await contentsOf(trx);
  const made = await trx
    .selectFrom('collections')
    .leftJoin('collection_groups', 'collection_id', 'id')
    .select('id')
    .where('deleted_at', 'is', null)
    .where((eb) => eb('collections.name', '!=', eb.ref('service')).or('collection_id', 'is not', null))
    .executeTakeFirst();
  if (documents === 0 && runs === 0 && !made) return;
  throw new ShirabeError(
    'conflict',
    `This install is in use (collections: ${collections}, documents: ${documents}, runs: ${runs}). Give --replace to delete all that it holds, or restore into a new one.`,
  );
}

/** Readers carry on with what was there until the restore commits. */
async function holdWriters(trx: Database, tables: Table[]): Promise<void> {
  if (!isPostgres(trx)) return;
  for (const service of await ragServices(trx)) await takeTurn(trx, ragAddress(service));
  // A writer may hold one table and want another that this has. Giving way before PostgreSQL calls it
  // a deadlock lets that writer finish.
  await sql`set local lock_timeout = '300ms'`.execute(trx);
  await sql`savepoint locking`.execute(trx);
  const lock = sql`lock table ${sql.join(tables.map(({ name }) => sql.table(name)))} in exclusive mode`;
  await pRetry(() => lock.execute(trx), {
    retries: 100,
    minTimeout: 20,
    maxTimeout: 200,
    async onFailedAttempt() {
      await sql`rollback to locking`.execute(trx);
    },
  });
  await sql`set local lock_timeout = 0`.execute(trx);
}

/** A service that the backup doesn't know keeps its first collection, empty: only its very first start makes one. */
async function firstCollections(trx: Database, file: Database): Promise<Insertable<Tables['collections']>[]> {
  return trx
    .selectFrom('collections')
    .select(['name', 'service', 'description', 'created_at'])
    .whereRef('name', '=', 'service')
    .where('deleted_at', 'is', null)
    .where('service', 'not in', await ragServices(file))
    .where('id', 'not in', (eb) => eb.selectFrom('collection_groups').select('collection_id'))
    .execute();
}

/** Only a RAG service can drop its indexes, so the replaced ones go to a deleted collection, for it to purge. */
async function abandon(
  trx: Database,
  indexes: (Selectable<Tables['indexes']> & { service: string })[],
): Promise<void> {
  const now = new Date().toISOString();
  for (const { service, ...index } of indexes) {
    const { id } = await trx
      .insertInto('collections')
      .values({ name: '', description: '', service, created_at: now, deleted_at: now })
      .returning('id')
      .executeTakeFirstOrThrow();
    await trx
      .insertInto('indexes')
      .values({ ...index, collection_id: id })
      .execute();
  }
}

/** A backup's vector indexes are in no store. Their records only say which model made the stored embeddings. */
async function keepModels(file: Database, trx: Database): Promise<void> {
  for (const index of await file.selectFrom('indexes').selectAll().where('kind', '=', 'vector').execute())
    await trx
      .insertInto('indexes')
      .values({ ...index, id: undefined, store: 'none' })
      .execute();
}

/**
 * Puts a backup in place of all that a database holds, in one transaction. The RAG services then fill their
 * indexes from it. The file is migrated where it lies, so give a copy.
 */
export async function restoreBackup(path: string, db: Database, { replace = false } = {}): Promise<Contents> {
  const file = await openBackup(path);
  try {
    await migrate(db);
    const tables = await tablesOf(file);
    await db.transaction().execute(async (trx) => {
      await holdWriters(trx, tables);
      if (!replace) await refuseIfUsed(trx);
      const replaced = await trx
        .selectFrom('indexes')
        .innerJoin('collections', 'collections.id', 'indexes.collection_id')
        .selectAll('indexes')
        .select('collections.service')
        .execute();
      const firsts = await firstCollections(trx, file);
      for (const { name } of tables.toReversed())
        if (name !== 'rag_services') await sql`delete from ${sql.table(name)}`.execute(trx);
      for (const table of tables) {
        if (!['indexes', 'index_backlog'].includes(table.name)) await copyRows(file, trx, table.name);
        await copyCounter(file, trx, table);
      }
      for (const first of firsts)
        await trx
          .insertInto('collections')
          .values(first)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      await keepModels(file, trx);
      await abandon(trx, replaced);
      await trx
        .updateTable('jobs')
        .set({ status: 'queued', lease: null })
        .where('status', '=', 'running')
        .execute();
    });
    if (isPostgres(db)) await sql`analyze ${sql.join(tables.map(({ name }) => sql.table(name)))}`.execute(db);
    return await contentsOf(file);
  } finally {
    await file.destroy();
  }
}
