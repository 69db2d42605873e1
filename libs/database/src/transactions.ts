import { sql } from 'kysely';
import { commitWithOthers } from './group-commit.ts';
import { isPostgres } from './postgres.ts';
import type { Database } from './tables.ts';

// SQLite runs one writing transaction at a time. PostgreSQL runs them side by side, so those that touch the same
// things take turns under one name: a RAG service's address, or a run's id. Each then sees all of the one
// before, and sequence numbers are committed in order.

/** Waits until no other transaction holds the name, and holds it until this one ends. */
export async function takeTurn(trx: Database, name: string): Promise<void> {
  if (!isPostgres(trx)) return;
  // The timeout frees the name from a replica that froze or was cut off while holding it.
  await sql`select set_config('idle_in_transaction_session_timeout', '20s', true),
    pg_advisory_xact_lock(hashtextextended(current_schema() || ':' || ${name}, 0))`.execute(trx);
}

const lines = new WeakMap<Database, Map<string, Promise<unknown>>>();

/** A transaction that starts by taking its turn. A process's own wait in line first, and so hold no connection. */
export function inTurn<Result>(
  db: Database,
  name: string,
  write: (trx: Database) => Promise<Result>,
): Promise<Result> {
  if (!isPostgres(db)) return commitWithOthers(db, write);
  const lasts = lines.get(db) ?? new Map<string, Promise<unknown>>();
  lines.set(db, lasts);
  const result = (lasts.get(name) ?? Promise.resolve()).then(() =>
    db.transaction().execute(async (trx) => {
      await takeTurn(trx, name);
      return write(trx);
    }),
  );
  const leave = () => lasts.get(name) === last && lasts.delete(name);
  const last: Promise<unknown> = result.then(leave, leave);
  lasts.set(name, last);
  return result;
}

/** Reads that all see the database as it was at the first. SQLite needs a read-only connection for it. */
export function inSnapshot<Result>(
  db: Database,
  read: (snapshot: Database) => Promise<Result>,
): Promise<Result> {
  if (!isPostgres(db)) return db.transaction().execute(read);
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .setAccessMode('read only')
    .execute(async (snapshot) => {
      // Compiling one of these queries takes PostgreSQL longer than running it.
      await sql`set local jit = off`.execute(snapshot);
      return read(snapshot);
    });
}
