import {
  ROUTER_ADDRESS,
  ShirabeError,
  type AskRequest,
  type Caller,
  type Page,
  type PageQuery,
  type RunEvent,
  type RunStatus,
  type Source,
  type TraceContext,
  type Tuning,
} from '@shirabe/contracts';
import {
  batches,
  endJob,
  enqueueJob,
  readTimeCursor,
  takeTurn,
  timeKey,
  toPage,
  type Database,
  type Tables,
} from '@shirabe/database';
import { traceIdOf } from '@shirabe/telemetry';
import { blankOutcome, type Event, type Outcome } from '../services/transcript.ts';

export const RUN_JOB = 'run';

/** What a run was asked, by whom, and with which tuning. It is fixed when the run starts. */
export interface Brief {
  request: AskRequest;
  /** Absent for a plain question. */
  agent?: { name: string; input: unknown };
  caller: Caller;
  deadline: number;
  trace: TraceContext;
  tuning: Tuning;
}

export interface StoredRun extends Omit<Tables['runs'], 'brief' | 'outcome'> {
  brief: Brief;
  outcome: Outcome;
}

export function toStoredRun(row: Tables['runs']): StoredRun {
  return { ...row, brief: JSON.parse(row.brief) as Brief, outcome: JSON.parse(row.outcome) as Outcome };
}

/** A run that is already there is let through: its first start lost only its reply. */
export async function refuseIfBehind(db: Database, id: string, most: number): Promise<void> {
  const { waiting } = await db
    .selectFrom('jobs')
    .select((eb) => eb.fn.countAll<number>().as('waiting'))
    .where('owner', '=', ROUTER_ADDRESS)
    .where('kind', '=', RUN_JOB)
    .where('status', '=', 'queued')
    .executeTakeFirstOrThrow();
  if (waiting < most || (await hasRun(db, id))) return;
  throw new ShirabeError(
    'overloaded',
    `${waiting} questions are waiting. Try again shortly; if it lasts, add router replicas or raise overload.waiting_runs.`,
  );
}

async function hasRun(db: Database, id: string): Promise<boolean> {
  return (await db.selectFrom('runs').select('id').where('id', '=', id).executeTakeFirst()) !== undefined;
}

/** Adds a run to its thread, with the job that carries it out. Adding the same id again does nothing. */
export async function insertRun(trx: Database, id: string, brief: Brief): Promise<void> {
  await takeTurn(trx, id);
  if (await hasRun(trx, id)) return;
  const { subject } = brief.caller;
  const thread_id = brief.request.thread_id ?? crypto.randomUUID();
  const created_at = new Date().toISOString();

  // The update changes nothing, but locks the row against a second run.
  await trx
    .insertInto('threads')
    .values({ id: thread_id, subject, created_at })
    .onConflict((conflict) => conflict.columns(['subject', 'id']).doUpdateSet({ id: thread_id }))
    .execute();
  const last = await trx
    .selectFrom('runs')
    .select(['id', 'turn', 'status'])
    .where('subject', '=', subject)
    .where('thread_id', '=', thread_id)
    .orderBy('turn', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (last?.status === 'running') {
    throw new ShirabeError(
      'thread_busy',
      `Run ${last.id} is still going on this thread. Wait for it, or cancel it.`,
    );
  }
  await trx
    .insertInto('runs')
    .values({
      id,
      thread_id,
      subject,
      created_at,
      turn: (last?.turn ?? 0) + 1,
      agent: brief.agent?.name ?? 'answer',
      status: 'running',
      trace_id: traceIdOf(brief.trace),
      brief: JSON.stringify(brief),
      outcome: JSON.stringify(blankOutcome()),
    })
    .execute();
  await enqueueJob(trx, { id, owner: ROUTER_ADDRESS, kind: RUN_JOB });
}

/** With a caller, another subject's run does not exist. */
export async function loadRun(db: Database, id: string, caller?: Caller): Promise<StoredRun> {
  const row = await db.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirst();
  if (row && (!caller || row.subject === caller.subject)) return toStoredRun(row);
  throw new ShirabeError('not_found', `There is no run "${id}". GET /v1/runs lists them.`);
}

export async function listRuns(
  db: Database,
  caller: Caller,
  { cursor, limit, thread_id }: PageQuery & { thread_id?: string },
): Promise<Page<StoredRun>> {
  const before = readTimeCursor(cursor);
  const own = db.selectFrom('runs').selectAll().where('subject', '=', caller.subject);
  const rows = await (thread_id === undefined ? own : own.where('thread_id', '=', thread_id))
    .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(before.created_at, before.id)))
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows.map(toStoredRun), limit, timeKey);
}

export async function saveEvent(
  trx: Database,
  run_id: string,
  { event, data }: Event,
  outcome: Outcome,
  sources: Source[],
): Promise<void> {
  await trx
    .insertInto('run_events')
    .values({ run_id, id: outcome.events, event, data: JSON.stringify(data) })
    .execute();
  await trx
    .updateTable('runs')
    .set({ outcome: JSON.stringify(outcome) })
    .where('id', '=', run_id)
    .execute();
  for (const batch of batches(sources)) {
    await trx
      .insertInto('run_sources')
      .values(batch.map((source) => ({ ...source, run_id })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function eventsAfter(db: Database, runId: string, after: number): Promise<RunEvent[]> {
  const rows = await db
    .selectFrom('run_events')
    .select(['id', 'event', 'data'])
    .where('run_id', '=', runId)
    .where('id', '>', after)
    .orderBy('id')
    .execute();
  return rows.map((row) => ({ ...row, data: JSON.parse(row.data) as unknown }) as RunEvent);
}

export function sourcesOf(db: Database, runIds: string[]): Promise<(Source & { run_id: string })[]> {
  return db.selectFrom('run_sources').selectAll().where('run_id', 'in', runIds).execute();
}

/** Ends a run that is still going. Its job goes too, so whichever replica holds it can write no more. */
export async function endRun(
  trx: Database,
  id: string,
  status: RunStatus,
  changes: Partial<Outcome> = {},
): Promise<void> {
  await takeTurn(trx, id);
  const run = await loadRun(trx, id);
  if (run.status !== 'running') return;
  await trx
    .updateTable('runs')
    .set({ status, outcome: JSON.stringify({ ...run.outcome, ...changes, status }) })
    .where('id', '=', id)
    .execute();
  await endJob(trx, id, 'done');
}
