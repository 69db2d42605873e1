import { setImmediate } from 'node:timers/promises';
import { hasCode } from '@shirabe/contracts';
import { DatabaseUnavailable, inTurn, ragServices, type Database } from '@shirabe/database';
import { systemCall } from '@shirabe/messaging';
import type { RagClients } from '../services/library.ts';
import { deleteCheckpoints } from './checkpoints.ts';
import { endRun } from './status.ts';
import { findRun } from './store.ts';
import { withdrawnRuns, withheld } from './withdrawal.ts';

// Soon after a document is deleted, what runs derived from it leaves the database.

const CHECKED_AT_ONCE = 200;

/** Gives the run's heirs, which are next. */
async function eraseRun(trx: Database, id: string): Promise<string[]> {
  const run = (await endRun(trx, id, 'cancelled')) ?? (await findRun(trx, id));
  if (run?.cleared_at !== null) return [];
  const now = new Date().toISOString();
  await trx
    .updateTable('runs')
    .set({
      outcome: JSON.stringify(await withheld(trx, run)),
      pending: null,
      erased_at: run.erased_at ?? now,
      cleared_at: now,
    })
    .where('id', '=', id)
    .execute();
  for (const table of ['run_events', 'run_sources', 'actions'] as const)
    await trx.deleteFrom(table).where('run_id', '=', id).execute();
  await trx.deleteFrom('run_heirs').where('heir_id', '=', id).execute();
  await deleteCheckpoints(trx, id);
  // Noted, so that a crash before their turn doesn't spare them.
  const heirs = await trx.selectFrom('run_heirs').select('heir_id').where('run_id', '=', id).execute();
  for (const { heir_id } of heirs)
    await trx.insertInto('unchecked_runs').values({ id: crypto.randomUUID(), run_id: heir_id }).execute();
  return heirs.map(({ heir_id }) => heir_id);
}

async function eraseRuns(db: Database, ids: Iterable<string>, signal: AbortSignal): Promise<void> {
  const doomed = new Set(ids);
  for (const id of doomed) {
    // SQLite never yields by itself.
    await setImmediate(undefined, { signal });
    for (const heir of await inTurn(db, id, (trx) => eraseRun(trx, id))) doomed.add(heir);
  }
}

async function followDeletions(
  db: Database,
  clients: RagClients,
  service: string,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    const cursor = await db
      .selectFrom('deletion_cursors')
      .select('sequence')
      .where('service', '=', service)
      .executeTakeFirst();
    const deletions = await clients(service).deletions({ after: cursor?.sequence ?? 0 }, systemCall(signal));
    const sequence = deletions.at(-1)?.sequence;
    if (sequence === undefined) return;
    for (const { document_key, version } of deletions) {
      const runs = await db
        .selectFrom('run_sources')
        .select('run_id')
        .distinct()
        .where('document_key', '=', document_key)
        .where('version', '<=', version)
        .execute();
      await eraseRuns(
        db,
        runs.map(({ run_id }) => run_id),
        signal,
      );
    }
    // Erasing twice does no harm, so neither does a crash before this, or a slower replica that moves it back.
    await db
      .insertInto('deletion_cursors')
      .values({ service, sequence })
      .onConflict((conflict) => conflict.column('service').doUpdateSet({ sequence }))
      .execute();
  }
}

/**
 * A run may read a passage before its deletion and store it after the log has been followed past that.
 * So each write of sources is checked once, after its commit: a deletion that this misses will find the write.
 */
async function checkNewSources(db: Database, clients: RagClients, signal: AbortSignal): Promise<void> {
  for (;;) {
    const notes = await db.selectFrom('unchecked_runs').selectAll().limit(CHECKED_AT_ONCE).execute();
    if (notes.length === 0) return;
    const ids = [...new Set(notes.map(({ run_id }) => run_id))];
    const deleted = await withdrawnRuns(db, clients, ids, systemCall(signal));
    await eraseRuns(db, deleted, signal);
    await db
      .deleteFrom('unchecked_runs')
      .where(
        'id',
        'in',
        notes.map(({ id }) => id),
      )
      .execute();
    if (notes.length < CHECKED_AT_ONCE) return;
    await setImmediate(undefined, { signal });
  }
}

/** In a rolling upgrade, a replica that knows nothing of actions and heirs may get to a deletion first. */
async function finishErasures(db: Database, signal: AbortSignal): Promise<void> {
  const runs = await db
    .selectFrom('runs')
    .select('id')
    .where('erased_at', 'is not', null)
    .where('cleared_at', 'is', null)
    .limit(CHECKED_AT_ONCE)
    .execute();
  await eraseRuns(
    db,
    runs.map(({ id }) => id),
    signal,
  );
}

/** Follows each RAG service's log of deletions. One that is down is caught up with later. */
export async function purgeDeleted(db: Database, clients: RagClients, signal: AbortSignal): Promise<void> {
  const unlessDown = (error: unknown): void => {
    if (!hasCode(error, 'unavailable') || error instanceof DatabaseUnavailable) throw error;
  };
  await finishErasures(db, signal);
  for (const service of await ragServices(db))
    await followDeletions(db, clients, service, signal).catch(unlessDown);
  await checkNewSources(db, clients, signal).catch(unlessDown);
}
