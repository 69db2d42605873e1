import { setImmediate } from 'node:timers/promises';
import type { ConfigFile } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { deleteCheckpoints } from '../runs/checkpoints.ts';
import { lockThread } from '../runs/store.ts';
import { deleteThread } from './threads.ts';

const DAY_MS = 86_400_000;
/** For one pass, so that a backlog doesn't hold up the erasures that come between passes. */
const AT_ONCE = 500;

const ACTIVE = ['running', 'interrupted'] as const;

const daysAgo = (days: number): string => new Date(Date.now() - days * DAY_MS).toISOString();

/** A run that is going or waiting has not ended, and so is never old. */
async function pruneCheckpoints(db: Database, before: string, signal: AbortSignal): Promise<void> {
  const runs = await db
    .selectFrom('runs')
    .select('id')
    .where('pruned_at', 'is', null)
    .where('created_at', '<', before)
    .where('status', 'not in', ACTIVE)
    .where((eb) => eb(eb.fn.coalesce('ended_at', 'created_at'), '<', before))
    .limit(AT_ONCE)
    .execute();
  for (const { id } of runs) {
    await setImmediate(undefined, { signal });
    await db.transaction().execute(async (trx) => {
      await trx
        .updateTable('runs')
        .set({ pruned_at: new Date().toISOString() })
        .where('id', '=', id)
        .execute();
      await deleteCheckpoints(trx, id);
    });
  }
}

/** A replica of the release before leaves `updated_at` empty on a thread that it makes during an upgrade. */
async function dateThreads(db: Database): Promise<void> {
  // Reading first keeps an idle replica off the write lock.
  const undated = db.selectFrom('threads').select(['subject', 'id']).where('updated_at', '=', '');
  for (const { subject, id } of await undated.limit(AT_ONCE).execute()) {
    await db
      .updateTable('threads')
      .set((eb) => ({ updated_at: eb.ref('created_at') }))
      .where((eb) => eb.and({ subject, id, updated_at: '' }))
      .execute();
  }
}

function idleThreads(db: Database, before: string) {
  return db
    .selectFrom('threads')
    .select(['subject', 'id'])
    .where('updated_at', '<', before)
    .where((eb) => {
      const keeping = eb
        .selectFrom('runs')
        .select('runs.id')
        .whereRef('runs.subject', '=', 'threads.subject')
        .whereRef('runs.thread_id', '=', 'threads.id')
        .where((run) =>
          run.or([
            run('status', 'in', ACTIVE),
            // The release before adds a run without touching its thread.
            run('runs.created_at', '>=', before),
            // A fork would lose the turn. Once the fork is idle too, it goes first.
            run.exists(run.selectFrom('shared_turns').select('run_id').whereRef('run_id', '=', 'runs.id')),
          ]),
        );
      return eb.not(eb.exists(keeping));
    });
}

async function deleteIdleThreads(db: Database, before: string, signal: AbortSignal): Promise<void> {
  for (const { subject, id } of await idleThreads(db, before).limit(AT_ONCE).execute()) {
    await setImmediate(undefined, { signal });
    await db.transaction().execute(async (trx) => {
      await lockThread(trx, subject, id);
      const stillIdle = idleThreads(trx, before).where('subject', '=', subject).where('id', '=', id);
      if (await stillIdle.executeTakeFirst()) await deleteThread(trx, subject, id);
    });
  }
}

export async function applyRetention(
  db: Database,
  { checkpoint_days, thread_days }: ConfigFile['retention'],
  signal: AbortSignal,
): Promise<void> {
  await dateThreads(db);
  if (thread_days !== null) await deleteIdleThreads(db, daysAgo(thread_days), signal);
  if (checkpoint_days !== null) await pruneCheckpoints(db, daysAgo(checkpoint_days), signal);
}
