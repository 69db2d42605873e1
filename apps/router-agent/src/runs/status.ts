import { distinctDegradations, type Pending, type RunStatus } from '@shirabe/contracts';
import { endJob, takeTurn, type Database } from '@shirabe/database';
import type { Outcome } from '../services/transcript.ts';
import { effectsOf } from './ledger.ts';
import { enqueueRun, findRun, isActive, type ActiveStatus, type Brief, type StoredRun } from './store.ts';

// running → interrupted → running → … → an end. A run has a job only while it is running.

/** A pause closed the stream with a `run` event, whose number is then spent. */
function eventsSpent({ status, outcome }: StoredRun): number {
  return outcome.events + (status === 'interrupted' ? 1 : 0);
}

/** The agent had no last word of its own, in which to say what it had done. */
function isCutShort({ status, degraded }: Outcome): boolean {
  return (
    status !== 'completed' || degraded.some(({ code }) => code === 'max_tokens' || code === 'model_failed')
  );
}

async function save(trx: Database, run: StoredRun): Promise<StoredRun> {
  const { id, status, outcome, pending } = run;
  await trx
    .updateTable('runs')
    .set({
      status,
      outcome: JSON.stringify(outcome),
      pending: pending && JSON.stringify(pending),
      ended_at: isActive(status) ? null : new Date().toISOString(),
    })
    .where('id', '=', id)
    .execute();
  return run;
}

/**
 * Ends a run that is going or waiting, and gives nothing for any other.
 * Its job goes too, so whichever replica holds it can write no more.
 */
export async function endRun(
  trx: Database,
  id: string,
  status: Exclude<RunStatus, ActiveStatus>,
  changes: Partial<Outcome> = {},
): Promise<StoredRun | undefined> {
  await takeTurn(trx, id);
  const run = await findRun(trx, id);
  if (!run || !isActive(run.status)) return undefined;
  const outcome = { ...run.outcome, ...changes, status, events: eventsSpent(run) };
  const notes = run.agent !== 'answer' && isCutShort(outcome) ? await effectsOf(trx, id) : [];
  await endJob(trx, id, 'done');
  return save(trx, {
    ...run,
    status,
    pending: null,
    outcome: { ...outcome, degraded: distinctDegradations([...outcome.degraded, ...notes]) },
  });
}

/** For the holder of the run's lease. */
export async function pauseRun(trx: Database, run: StoredRun, pending: Pending): Promise<StoredRun> {
  await endJob(trx, run.id, 'done');
  return save(trx, { ...run, status: 'interrupted', pending });
}

/** For a waiting run, in its turn. Gives the number of the event that its pause ended on. */
export async function continueRun(trx: Database, run: StoredRun, brief: Brief): Promise<number> {
  const { id, subject, thread_id } = run;
  const events = eventsSpent(run);
  await save(trx, { ...run, status: 'running', pending: null, outcome: { ...run.outcome, events } });
  await trx
    .updateTable('runs')
    .set({ brief: JSON.stringify(brief) })
    .where('id', '=', id)
    .execute();
  await trx
    .updateTable('threads')
    .set({ updated_at: new Date().toISOString() })
    .where('subject', '=', subject)
    .where('id', '=', thread_id)
    .execute();
  await enqueueRun(trx, id, brief);
  return events;
}
