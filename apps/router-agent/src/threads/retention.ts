import { setImmediate } from 'node:timers/promises';
import type { ConfigFile } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { deleteCheckpoints } from '../runs/checkpoints.ts';
import { lockThread } from '../runs/store.ts';
import { deleteThread } from './threads.ts';

const DAY_MS = 86_400_000;
/** For one pass, so that a backlog doesn't hold up the erasures that come between passes. */
const AT_ONCE = 500;

const daysAgo = (days: number): string => new Date(Date.now() - days * DAY_MS).toISOString();

/** A run that is going or waiting has not ended, and so is never old. */
async function pruneCheckpoints(db: Database, before: string, signal: AbortSignal): Promise<void> {
  const runs = await db
    .selectFrom('runs')
    .select('id')
    .where('prunable_since', '<', before)
    .limit(AT_ONCE)
    .execute();
  for (const { id } of runs) {
    await setImmediate(undefined, { signal });
    await db.transaction().execute(async (trx) => {
      await trx.updateTable('runs').set({ prunable_since: null }).where('id', '=', id).execute();
      await deleteCheckpoints(trx, id);
    });
  }
}

function idleThreads(db: Database, before: string) {
  return db
    .selectFrom('threads')
    .select(['subject', 'id'])
    .where('updated_at', '<', before)
    .where((eb) =>
      eb.not(
        eb.exists(
          eb
            .selectFrom('runs')
            .select('runs.id')
            .whereRef('runs.subject', '=', 'threads.subject')
            .whereRef('runs.thread_id', '=', 'threads.id')
            .where('status', 'in', ['running', 'interrupted']),
        ),
      ),
    );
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
  if (thread_days !== null) await deleteIdleThreads(db, daysAgo(thread_days), signal);
  if (checkpoint_days !== null) await pruneCheckpoints(db, daysAgo(checkpoint_days), signal);
}
