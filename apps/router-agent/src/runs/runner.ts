import { ROUTER_ADDRESS, ShirabeError, toProblem } from '@shirabe/contracts';
import { DatabaseUnavailable, JobWorker, LeaseLost, type LeasedJob } from '@shirabe/database';
import { inTrace } from '@shirabe/telemetry';
import type { Router } from '../router.ts';
import { Transcript } from '../services/transcript.ts';
import { RunCheckpoints } from './checkpoints.ts';
import { nodeContext } from './context.ts';
import { runGraphs, type RunGraph } from './graphs.ts';
import { loadHistory } from './history.ts';
import { observeRun, traceOfRun } from './observed.ts';
import { endRun, loadRun, RUN_JOB, saveEvent, type StoredRun } from './store.ts';

const DRAIN_MS = 10_000;

/** Carries out runs, each a leased job: if this replica dies, another resumes it from its last checkpoint. */
export class Runner extends JobWorker {
  constructor(router: Router) {
    const { db, log } = router;
    const jobs = new Map<string, LeasedJob>();
    const checkpoints = new RunCheckpoints(
      db,
      (id, write) => jobs.get(id)?.commit(write) ?? Promise.reject(new LeaseLost()),
    );
    const graph = runGraphs(router, checkpoints);
    super({
      db,
      log,
      owner: ROUTER_ADDRESS,
      kind: RUN_JOB,
      concurrency: router.settings.overload.running_runs,
      drainMs: DRAIN_MS,
      traceOf: async (id) => traceOfRun(await loadRun(db, id)),
      async giveUp(trx, id, error) {
        await endRun(trx, id, 'failed', { error });
        const ended = await loadRun(trx, id);
        await observeRun(ended, log).end(trx, ended);
      },
      async run(job) {
        jobs.set(job.id, job);
        await attempt(router, graph, job).finally(() => jobs.get(job.id) === job && jobs.delete(job.id));
      },
    });
  }
}

async function attempt(router: Router, graph: RunGraph, job: LeasedJob): Promise<void> {
  const { db, log } = router;
  const run = await loadRun(db, job.id);
  const observed = observeRun(run, log);
  try {
    await inTrace(observed.trace, () => carryOut(router, graph, job, run));
  } catch (error) {
    // A cancellation ends the run from outside. After anything else, it goes on in another attempt.
    const now = await loadRun(db, job.id).catch(() => undefined);
    if (now?.status === 'cancelled') await observed.end(db, now);
    throw error;
  }
  await observed.end(db, await loadRun(db, job.id));
}

async function carryOut(router: Router, graph: RunGraph, job: LeasedJob, run: StoredRun): Promise<void> {
  const { caller, deadline, trace } = run.brief;
  const late = AbortSignal.timeout(Math.max(0, deadline - Date.now()));
  const call = { caller, deadline, trace, signal: AbortSignal.any([job.signal, late]) };
  const transcript = new Transcript(run.outcome, async (event, outcome, sources) => {
    await job.commit((trx) => saveEvent(trx, job.id, event, outcome, sources));
    router.changes.emit(job.id);
  });

  const failure = await loadHistory(router.db, router.clients, run, call)
    .then((history) => nodeContext(router, run.brief, history, call, transcript))
    .then((context) => graph(run, context, call.signal))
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
  await job.commit((trx) =>
    endRun(trx, job.id, failure ? 'failed' : status, {
      usage,
      degraded,
      error: failure ? toProblem(failure) : null,
    }),
  );
  router.changes.emit(job.id);
}
