import {
  ShirabeError,
  type Caller,
  type Page,
  type PageQuery,
  type Thread,
  type ThreadSummary,
} from '@shirabe/contracts';
import { readCursor, toPage, type Database, type Tables } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { deleteCheckpoints } from '../runs/checkpoints.ts';
import { endRun } from '../runs/status.ts';
import { isActive, lockThread, toStoredRun, type Brief } from '../runs/store.ts';
import { withdrawnRuns, withheld } from '../runs/withdrawal.ts';
import { readPlace } from './cursors.ts';
import { replyOf, turnsOf } from './turns.ts';

const TITLE_CHARACTERS = 200;

export function noSuchThread(id: string): ShirabeError {
  return new ShirabeError('not_found', `There is no thread "${id}". GET /v1/threads lists them.`);
}

function threadsOf(db: Database, { subject }: Caller) {
  return db
    .selectFrom('threads')
    .selectAll()
    .select((eb) => {
      const runs = eb
        .selectFrom('runs')
        .whereRef('runs.subject', '=', 'threads.subject')
        .whereRef('runs.thread_id', '=', 'threads.id')
        .limit(1);
      const latest = runs.orderBy('turn', 'desc');
      return [
        runs.orderBy('turn').select('brief').$asScalar().as('brief'),
        latest.select('runs.id').$asScalar().as('last_run_id'),
        latest.select('status').$asScalar().as('status'),
      ];
    })
    .where('subject', '=', subject);
}

function toSummary(
  row: Tables['threads'] & { brief: string } & Pick<ThreadSummary, 'status' | 'last_run_id'>,
): ThreadSummary {
  const { id: thread_id, status, last_run_id, created_at, updated_at } = row;
  const { request, forkedFrom: forked_from = null } = JSON.parse(row.brief) as Brief;
  const title = request.question.slice(0, TITLE_CHARACTERS).toWellFormed();
  return { thread_id, title, status, last_run_id, forked_from, created_at, updated_at };
}

/** The most recently used first. */
export async function listThreads(
  db: Database,
  caller: Caller,
  { cursor, limit }: PageQuery,
): Promise<Page<ThreadSummary>> {
  const [time = '9999', ...id] = readCursor(cursor)?.split(' ') ?? [];
  const rows = await threadsOf(db, caller)
    .where((eb) => eb(eb.refTuple('updated_at', 'id'), '<', eb.tuple(time, id.join(' '))))
    .orderBy('updated_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows.map(toSummary), limit, ({ updated_at, thread_id }) => `${updated_at} ${thread_id}`);
}

/** Another subject's thread does not exist. */
export async function findThread(db: Database, caller: Caller, id: string): Promise<ThreadSummary> {
  const row = await threadsOf(db, caller).where('id', '=', id).executeTakeFirst();
  if (!row) throw noSuchThread(id);
  return toSummary(row);
}

export async function getThread(
  { db, clients }: Router,
  id: string,
  { cursor, limit }: PageQuery,
  call: Call,
): Promise<Thread> {
  const summary = await findThread(db, call.caller, id);
  const rows = await turnsOf(db, call.caller.subject, id)
    .selectAll()
    .where('turn', '<', readPlace(cursor).turn)
    .orderBy('turn', 'desc')
    .limit(limit + 1)
    .execute();
  const { items, next_cursor } = toPage(rows, limit, ({ turn }) => String(turn));
  const withdrawn = await withdrawnRuns(
    db,
    clients,
    items.map((row) => row.id),
    call,
  );
  const messages: Thread['messages'] = [];
  for (const run of items.reverse().map(toStoredRun)) {
    const reply = withdrawn.has(run.id)
      ? (await withheld(db, run)).degraded.map(({ detail }) => detail).join(' ')
      : replyOf(run.outcome);
    messages.push(
      { role: 'user', content: run.brief.request.question, run_id: run.id },
      { role: 'assistant', content: reply, run_id: run.id },
    );
  }
  return { ...summary, messages: messages.filter(({ content }) => content !== ''), next_cursor };
}

/** Deletes a thread with its runs and all that they stored. Gives the ids of those that it had to cancel. */
export async function deleteThread(trx: Database, subject: string, id: string): Promise<string[]> {
  if (!(await lockThread(trx, subject, id))) throw noSuchThread(id);
  const runs = await trx
    .selectFrom('runs')
    .select(['id', 'status'])
    .where('subject', '=', subject)
    .where('thread_id', '=', id)
    .execute();
  const active = runs.filter(({ status }) => isActive(status)).map((run) => run.id);
  for (const runId of active) await endRun(trx, runId, 'cancelled');
  // Runs before their checkpoints, as erasure and pruning lock them: the other order deadlocks on PostgreSQL.
  await trx.deleteFrom('threads').where('subject', '=', subject).where('id', '=', id).execute();
  for (const run of runs) await deleteCheckpoints(trx, run.id);
  return active;
}
