import { hasCode, ROUTER_ADDRESS, ShirabeError, toProblem } from '@shirabe/contracts';
import { DatabaseUnavailable, JobWorker, type LeasedJob } from '@shirabe/database';
import type { Recorder } from '@shirabe/models';
import { inTrace } from '@shirabe/telemetry';
import type { Router } from '../router.ts';
import { RunCheckpoints } from './checkpoints.ts';
import { nodeContext } from './context.ts';
import { runGraph } from './graphs.ts';
import { loadHistory } from './history.ts';
import { Journal } from './journal.ts';
import { askAgain, firstPending, openLedger } from './ledger.ts';
import { observeRun, traceOfRun } from './observed.ts';
import { savePredictions } from './predictions.ts';
import { endRun, pauseRun } from './status.ts';
import { AGENT_JOB, findRun, isActive, loadRun, RUN_JOB, type StoredRun } from './store.ts';

const DRAIN_MS = 10_000;

/** Carries out runs, each a leased job: if this replica dies, another resumes it from its last checkpoint. */
export class Runner extends JobWorker {
  constructor(router: Router) {
    const { db, log } = router;
    super({
      db,
      log,
      owner: ROUTER_ADDRESS,
      kind: RUN_JOB,
      otherKinds: [AGENT_JOB],
      concurrency: router.settings.overload.running_runs,
      drainMs: DRAIN_MS,
      traceOf: async (id) => traceOfRun(await loadRun(db, id)),
      async giveUp(trx, id, error) {
        const ended = await endRun(trx, id, 'failed', { error });
        if (ended) await observeRun(ended, log).end(trx, ended);
      },
      async run(job) {
        router.carried.add(job.id);
        await attempt(router, job).finally(() => router.carried.delete(job.id));
        // With the run's end or pause, or its thread's deletion.
        return 'ended';
      },
    });
  }
}

async function attempt(router: Router, job: LeasedJob): Promise<void> {
  const { db, log } = router;
  const run = await findRun(db, job.id);
  // Its thread was deleted a moment ago.
  if (!run) return;
  const observed = observeRun(run, log);
  const stopped = await inTrace(observed.trace, () => carryOut(router, job, run)).catch(
    async (error: unknown) => {
      // A cancellation ends the run from outside. After anything else, it goes on in another attempt.
      const now = await findRun(db, job.id).catch(() => undefined);
      if (now?.status === 'cancelled') await observed.end(db, now);
      throw error;
    },
  );
  if (stopped) await observed.end(db, stopped);
}

/** Takes a run to its end or to its next pause. */
async function carryOut(router: Router, job: LeasedJob, run: StoredRun): Promise<StoredRun | undefined> {
  const { db, clients, changes } = router;
  const { caller, deadline, trace } = run.brief;
  const late = AbortSignal.timeout(Math.max(0, deadline - Date.now()));
  const call = { caller, deadline, trace, signal: AbortSignal.any([job.signal, late]) };
  const journal = new Journal(job, run, () => changes.emit(job.id));
  const { transcript } = journal;
  let recorder: Recorder | undefined;

  const result = await loadHistory(db, clients, run, call)
    .then((history) =>
      nodeContext(router, run.brief, history, call, transcript, openLedger(db, job.id, journal)),
    )
    .then((context) => {
      ({ recorder } = context.chat);
      return runGraph(router, run, new RunCheckpoints(db, journal), context, call.signal);
    })
    .catch((error: unknown) => {
      job.signal.throwIfAborted();
      if (Date.now() >= deadline || late.aborted) {
        return new ShirabeError(
          'deadline_exceeded',
          'The run passed its deadline. Ask again, or raise answer.deadline_seconds.',
        );
      }
      // Anything else is a fault of ours or of the database, and the job is tried again.
      if (error instanceof ShirabeError && !(error instanceof DatabaseUnavailable)) return error;
      throw error;
    });
  const { status, usage, degraded } = transcript.outcome;
  const error = result instanceof ShirabeError ? toProblem(result) : null;
  const predictions = recorder?.take() ?? [];
  return journal.commit(async (trx) => {
    await savePredictions(trx, job.id, predictions);
    // Time may run out while an action is on its way, or while no replica is up after a crash.
    const isLate = hasCode(result, 'deadline_exceeded');
    if (isLate) await askAgain(trx, job.id);
    const pending = isLate || result === 'paused' ? await firstPending(trx, job.id) : undefined;
    if (pending) return pauseRun(trx, { ...run, outcome: transcript.outcome }, pending);
    if (result === 'paused') throw new Error('A node may pause its run only through `actions`.');
    const ending = error ? 'failed' : status;
    if (!isActive(ending)) return endRun(trx, job.id, ending, { usage, degraded, error });
    const silent = new ShirabeError(
      'internal',
      `The ${run.agent} agent came to its end without a result. Start a new run, and report it if it recurs.`,
    );
    return endRun(trx, job.id, 'failed', { usage, degraded, error: toProblem(silent) });
  });
}
