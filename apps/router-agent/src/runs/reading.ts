import { DEFAULTS, type Pending, type Run, type RunEvent } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { eventsAfter, loadRun, progressOf, type StoredRun } from './store.ts';
import { isWithdrawn, WITHDRAWN, withdrawnRuns, withheld } from './withdrawal.ts';

const WAIT_MS = 2000;
const POLL_MS = 100;
/** A run that this replica carries out says when it changes. */
const OWN_POLL_MS = 1000;

function withheldPending(pending: Pending): Pending {
  const detail = pending.outcome_unknown ? `${pending.detail} ${WITHDRAWN}` : WITHDRAWN;
  return { ...pending, input: null, detail };
}

async function toRun(db: Database, run: StoredRun, isLost: boolean): Promise<Run> {
  const { answer, citations, route, queries, grade, usage, models, degraded, error, output } = isLost
    ? await withheld(db, run)
    : run.outcome;
  const { id: run_id, thread_id, trace_id, agent, created_at, status, pending } = run;
  const { question } = run.brief.request;
  return {
    run_id,
    thread_id,
    trace_id,
    agent,
    created_at,
    status,
    question,
    answer,
    citations,
    route,
    queries,
    grade,
    output,
    usage,
    release_id: run.brief.release ?? DEFAULTS,
    models,
    degraded,
    pending: pending && isLost ? withheldPending(pending) : pending,
    error,
  };
}

/** Runs as the caller may see them now, which may be less than when they ran. */
export async function presentRuns({ db, clients }: Router, runs: StoredRun[], call: Call): Promise<Run[]> {
  const withdrawn = await withdrawnRuns(
    db,
    clients,
    runs.map(({ id }) => id),
    call,
  );
  return Promise.all(runs.map((run) => toRun(db, run, withdrawn.has(run.id))));
}

export async function presentRun(router: Router, run: StoredRun, call: Call): Promise<Run> {
  return toRun(router.db, run, await isWithdrawn(router, run.id, call));
}

/** A run that has only just been stored has read nothing, so there is nothing to check. */
export function presentNewRun({ db }: Router, run: StoredRun): Promise<Run> {
  return toRun(db, run, false);
}

/** The run once it has ended, paused or got past an event, or as it is after a short wait. */
export async function waitForRun(
  { db, changes, carried }: Router,
  id: string,
  call: Call,
  pastEvent = Infinity,
): Promise<StoredRun> {
  const until = Date.now() + WAIT_MS;
  for (;;) {
    const { promise: changed, resolve } = Promise.withResolvers();
    const timer = setTimeout(resolve, carried.has(id) ? OWN_POLL_MS : POLL_MS);
    changes.once(id, resolve);
    try {
      const progress = await progressOf(db, id, call.caller);
      const isDue = progress?.status !== 'running' || (progress.lastEvent ?? 0) > pastEvent;
      if (isDue || Date.now() >= until || call.signal.aborted) return await loadRun(db, id, call.caller);
      await changed;
    } finally {
      clearTimeout(timer);
      changes.off(id, resolve);
    }
  }
}

/** The closing `run` event is not stored but made on reading, as it too must be checked for the present caller. */
export async function readEvents(
  router: Router,
  id: string,
  after: number,
  call: Call,
): Promise<{ events: RunEvent[]; ended: boolean }> {
  const run = await waitForRun(router, id, call, after);
  // The run may have gone on since, even from a pause.
  const stored = (await eventsAfter(router.db, id, after)).filter((event) => event.id <= run.outcome.events);
  const ended = run.status !== 'running';
  // The check walks all that the run inherits, so it is made only when there is something to show.
  if (!ended && stored.length === 0) return { events: [], ended };
  const isLost = await isWithdrawn(router, id, call);
  if (isLost && !ended) await waitForRun(router, id, call);
  const events = isLost ? [] : stored;
  const closing = run.outcome.events + 1;
  if (ended && closing > after)
    events.push({ id: closing, event: 'run', data: await toRun(router.db, run, isLost) });
  return { events, ended };
}
