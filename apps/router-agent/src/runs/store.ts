import {
  defaultTuning,
  ROUTER_ADDRESS,
  ShirabeError,
  Tuning,
  type AskRequest,
  type Caller,
  type Page,
  type PageQuery,
  type Pending,
  type RunEvent,
  type RunStatus,
  type TraceContext,
} from '@shirabe/contracts';
import {
  enqueueJob,
  readTimeCursor,
  takeTurn,
  timeKey,
  toPage,
  type Database,
  type Tables,
} from '@shirabe/database';
import { traceIdOf } from '@shirabe/telemetry';
import { once } from 'es-toolkit';
import { blankOutcome, type Outcome } from '../services/transcript.ts';

export const RUN_JOB = 'run';
/** A kind that the release before never claims in a rolling upgrade: it would take any run for a plain question. */
export const AGENT_JOB = 'agent_run';

/** What a run was asked, by whom, and with which tuning. A resume renews its caller and deadline. */
export interface Brief {
  request: AskRequest;
  /** Absent for a plain question. */
  agent?: { name: string; input: unknown };
  caller: Caller;
  deadline: number;
  trace: TraceContext;
  /** The config file's, before the release's changes. */
  tuning: Tuning;
  /** Absent for the defaults. */
  release?: string;
  forkedFrom?: { thread_id: string; run_id: string; checkpoint_id: string };
  /** The action whose decision last let it go on, and when. */
  resumed?: { id: string; at: string };
}

export interface StoredRun extends Omit<Tables['runs'], 'brief' | 'outcome' | 'pending'> {
  brief: Brief;
  outcome: Outcome;
  pending: Pending | null;
}

/** What another release stored gets this one's defaults. */
export function toStoredRun(row: Tables['runs']): StoredRun {
  const brief = JSON.parse(row.brief) as Brief;
  // Most reads have no use for it, and checking it costs more than the rest of a read.
  const tuning = once(() => Tuning.safeParse(brief.tuning).data ?? defaultTuning);
  return {
    ...row,
    brief: {
      ...brief,
      get tuning() {
        return tuning();
      },
    },
    outcome: toOutcome(row.outcome),
    pending: row.pending === null ? null : (JSON.parse(row.pending) as Pending),
  };
}

export function toOutcome(stored: string): Outcome {
  return { ...blankOutcome(), ...(JSON.parse(stored) as Partial<Outcome>) };
}

export type ActiveStatus = 'running' | 'interrupted';

/** A thread has at most one such run. */
export function isActive(status: RunStatus): status is ActiveStatus {
  return status === 'running' || status === 'interrupted';
}

/** Holds off new runs on a thread until the transaction ends. Take it before a run's turn. False if there is no such thread. */
export async function lockThread(trx: Database, subject: string, id: string): Promise<boolean> {
  const thread = trx.updateTable('threads').set({ id }).where('subject', '=', subject).where('id', '=', id);
  return (await thread.returning('id').executeTakeFirst()) !== undefined;
}

export async function hasRun(db: Database, id: string): Promise<boolean> {
  return (await db.selectFrom('runs').select('id').where('id', '=', id).executeTakeFirst()) !== undefined;
}

export function isPlainQuestion({ agent, forkedFrom, resumed }: Brief): boolean {
  return !(agent ?? forkedFrom ?? resumed);
}

export async function enqueueRun(trx: Database, id: string, brief: Brief): Promise<void> {
  await enqueueJob(trx, { id, owner: ROUTER_ADDRESS, kind: isPlainQuestion(brief) ? RUN_JOB : AGENT_JOB });
}

/** Adds a run to its thread, with the job that carries it out. Adding the same id again does nothing, and gives nothing. */
export async function insertRun(
  trx: Database,
  id: string,
  brief: Brief,
  firstTurn = 1,
): Promise<StoredRun | undefined> {
  await takeTurn(trx, id);
  if (await hasRun(trx, id)) return undefined;
  const { subject } = brief.caller;
  const thread_id = brief.request.thread_id ?? crypto.randomUUID();
  const created_at = new Date().toISOString();

  // The update locks the row against a second run.
  await trx
    .insertInto('threads')
    .values({ id: thread_id, subject, created_at, updated_at: created_at })
    .onConflict((conflict) => conflict.columns(['subject', 'id']).doUpdateSet({ updated_at: created_at }))
    .execute();
  const last = await trx
    .selectFrom('runs')
    .select(['id', 'turn', 'status'])
    .where('subject', '=', subject)
    .where('thread_id', '=', thread_id)
    .orderBy('turn', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (last?.status === 'interrupted') {
    throw new ShirabeError(
      'thread_busy',
      `Run ${last.id} is waiting for your approval on this thread. Resume it, or cancel it.`,
    );
  }
  if (last?.status === 'running') {
    throw new ShirabeError(
      'thread_busy',
      `Run ${last.id} is still going on this thread. Wait for it, or cancel it.`,
    );
  }
  const row = await trx
    .insertInto('runs')
    .values({
      id,
      thread_id,
      subject,
      created_at,
      turn: last ? last.turn + 1 : firstTurn,
      agent: brief.agent?.name ?? 'answer',
      status: 'running',
      trace_id: traceIdOf(brief.trace),
      brief: JSON.stringify(brief),
      outcome: JSON.stringify(blankOutcome()),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await enqueueRun(trx, id, brief);
  return toStoredRun(row);
}

export async function findRun(db: Database, id: string): Promise<StoredRun | undefined> {
  const row = await db.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirst();
  return row && toStoredRun(row);
}

/** With a caller, another subject's run does not exist. */
export async function loadRun(db: Database, id: string, caller?: Caller): Promise<StoredRun> {
  const run = await findRun(db, id);
  if (run && (!caller || run.subject === caller.subject)) return run;
  throw new ShirabeError('not_found', `There is no run "${id}". GET /v1/runs lists them.`);
}

/** How far a run has come, without reading what it holds. Undefined if the caller has no such run. */
export function progressOf(
  db: Database,
  id: string,
  { subject }: Caller,
): Promise<{ status: RunStatus; lastEvent: number | null } | undefined> {
  return db
    .selectFrom('runs')
    .select((eb) => [
      'status',
      eb
        .selectFrom('run_events')
        .select((events) => events.fn.max<number | null>('run_events.id').as('id'))
        .where('run_id', '=', id)
        .as('lastEvent'),
    ])
    .where('id', '=', id)
    .where('subject', '=', subject)
    .executeTakeFirst();
}

export async function listRuns(
  db: Database,
  caller: Caller,
  { cursor, limit, thread_id, agent }: PageQuery & { thread_id?: string; agent?: string },
): Promise<Page<StoredRun>> {
  const before = readTimeCursor(cursor);
  const rows = await db
    .selectFrom('runs')
    .selectAll()
    .where((eb) => eb.and({ subject: caller.subject, thread_id, agent }))
    .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(before.created_at, before.id)))
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows.map(toStoredRun), limit, timeKey);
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
