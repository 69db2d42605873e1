import { ShirabeError } from '@shirabe/contracts';
import { sql } from 'kysely';
import { migrateTo, schemaVersion } from '../migrate.ts';
import { openSqlite } from '../sqlite.ts';
import type { Database } from '../tables.ts';
import { inSnapshot } from '../transactions.ts';
import { BACKUP_MARK, contentsOf, type Contents } from './contents.ts';
import { copyCounter, copyRows, tablesOf } from './copy.ts';

/**
 * Copies a database, as it is at one moment, to a new SQLite file, without what is in its indexes. The file has
 * the source's version of the schema, so the usual migrations open it in any later release.
 */
export async function writeBackup(db: Database, path: string): Promise<Contents> {
  const version = await schemaVersion(db);
  if (version === undefined)
    throw new ShirabeError(
      'not_found',
      'The database holds nothing of Shirabe. Check SHIRABE_DATABASE_URL and SHIRABE_HOME.',
    );
  const file = openSqlite(path);
  try {
    await migrateTo(file, version);
    await sql`pragma journal_mode = delete`.execute(file);
    const tables = await tablesOf(file);
    await inSnapshot(db, (snapshot) =>
      file.transaction().execute(async (trx) => {
        for (const table of tables) {
          if (table.name !== 'index_backlog') await copyRows(snapshot, trx, table.name);
          await copyCounter(snapshot, trx, table);
        }
        await sql`pragma application_id = ${sql.lit(BACKUP_MARK)}`.execute(trx);
      }),
    );
    return await contentsOf(file);
  } finally {
    await file.destroy();
  }
}
