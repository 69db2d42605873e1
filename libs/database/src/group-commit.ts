import { AsyncResource } from 'node:async_hooks';
import { sql } from 'kysely';
import type { Database } from './tables.ts';

interface Waiting {
  /** Gives what tells the caller, which must wait for the commit. */
  write(trx: Database): Promise<() => void>;
  fail(error: unknown): void;
}

const queues = new WeakMap<Database, Waiting[]>();

/** A failure undoes this write alone. If SQLite has given up the whole transaction, so does the undoing. */
async function apart(trx: Database, waiting: Waiting): Promise<() => void> {
  await sql`savepoint one_write`.execute(trx);
  const tell = await waiting.write(trx).catch(async (error: unknown) => {
    await sql`rollback to one_write`.execute(trx).catch(() => {
      throw error;
    });
    return () => waiting.fail(error);
  });
  await sql`release one_write`.execute(trx);
  return tell;
}

async function commitAll(db: Database, group: Waiting[]): Promise<void> {
  const tells: (() => void)[] = [];
  try {
    await db.transaction().execute(async (trx) => {
      for (const waiting of group)
        tells.push(await (group.length > 1 ? apart(trx, waiting) : waiting.write(trx)));
    });
    for (const tell of tells) tell();
  } catch (error) {
    for (const waiting of group) waiting.fail(error);
  }
}

/**
 * A transaction on SQLite that shares its commit, and so its wait for the disk, with the others of this turn of the
 * event loop. No one reads a write or hears of it before it is synced. Waiting for the turn to end also keeps a job's
 * run of writes from holding up questions, as SQLite itself never yields.
 */
export function commitWithOthers<Result>(
  db: Database,
  write: (trx: Database) => Promise<Result>,
): Promise<Result> {
  const group = queues.get(db) ?? [];
  if (group.length === 0) {
    queues.set(db, group);
    setImmediate(() => {
      queues.delete(db);
      void commitAll(db, group);
    });
  }
  // Each write stays in the trace that asked for it.
  const own = AsyncResource.bind(write);
  return new Promise((resolve, reject) => {
    group.push({
      async write(trx) {
        const result = await own(trx);
        return () => resolve(result);
      },
      fail: reject,
    });
  });
}
