import Sqlite from 'better-sqlite3';
import {
  CompiledQuery,
  Kysely,
  sql,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type SqliteDatabase,
} from 'kysely';
import { LRUCache } from 'lru-cache';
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

/** A pragma may act when it is compiled, and changes of schema are not repeated. */
const REPEATED = /^\s*(select|with|insert|update|delete|begin|commit|savepoint|release)\b/;

/** Kysely compiles a statement each time, which for most of ours takes longer than running it. */
function keepingStatements(database: Sqlite.Database): SqliteDatabase {
  const kept = new LRUCache<string, Sqlite.Statement>({
    max: 500,
    maxEntrySize: 4000,
    sizeCalculation: (_, text) => text.length,
  });
  return {
    close: () => database.close(),
    get inTransaction() {
      return database.inTransaction;
    },
    prepare(text) {
      const known = kept.get(text);
      if (known && !known.busy) return known;
      const statement = database.prepare(text);
      if (REPEATED.test(text)) kept.set(text, statement);
      return statement;
    },
  };
}

/**
 * A process opens one writing connection and shares it: SQLite waits for a lock synchronously,
 * so two on one event loop could wait for each other. Workers open their own, to read.
 */
export function openSqlite(path: string, { readonly = false } = {}): Database {
  const database = new Sqlite(path, { readonly, timeout: 30_000 });
  database.loadExtension(getLoadablePath());
  const config = { database: keepingStatements(database) };
  const dialect = new SqliteDialect(config);
  if (!readonly) {
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    database.pragma('foreign_keys = ON');
    database.pragma('secure_delete = ON');
    dialect.createDriver = () => new WritingDriver(config);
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
