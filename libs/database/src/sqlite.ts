import Sqlite from 'better-sqlite3';
import {
  CompiledQuery,
  Kysely,
  sql,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
} from 'kysely';
import { getLoadablePath } from 'sqlite-vec';
import type { Database } from './tables.ts';

/** Takes the write lock at the start, so that a second process waits its turn instead of failing halfway. */
class WritingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

/** SQLite does roll back schema changes, although Kysely's adapter says that it doesn't. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

/**
 * A process opens one writing connection and shares it: SQLite waits for a lock synchronously,
 * so two on one event loop could wait for each other. Workers open their own, to read.
 */
export function openSqlite(path: string, { readonly = false } = {}): Database {
  const database = new Sqlite(path, { readonly, timeout: 30_000 });
  database.loadExtension(getLoadablePath());
  const dialect = new SqliteDialect({ database });
  if (!readonly) {
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    database.pragma('foreign_keys = ON');
    database.pragma('secure_delete = ON');
    dialect.createDriver = () => new WritingDriver({ database });
    dialect.createAdapter = () => new TransactionalAdapter();
  }
  return new Kysely({ dialect });
}

/** Throws, naming the damage, if the file's structure is broken. */
export async function checkIntegrity(db: Database): Promise<void> {
  const { rows } = await sql<{ quick_check: string }>`pragma quick_check(1)`.execute(db);
  const found = rows.map((row) => row.quick_check).join();
  if (found !== 'ok') throw new Error(`The database is damaged (${found}). Restore an earlier backup.`);
}
