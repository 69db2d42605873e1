import {
  ShirabeError,
  toProblem,
  type Caller,
  type Job,
  type JobFailure,
  type JobQuery,
  type Page,
  type Problem,
} from '@shirabe/contracts';
import type { Selectable } from 'kysely';
import { jobAdmits, readableNotes } from '../job-access.ts';
import { batches } from '../batches.ts';
import { readTimeCursor, timeKey, toPage } from '../pages.ts';
import type { Database, Tables } from '../tables.ts';

export type JobRow = Selectable<Tables['jobs']>;

/** Workers look for jobs several times a second, so one that has been due for this long is not being taken. */
const OVERDUE_MS = 5000;

export interface NewJob {
  id: string;
  /** The service whose replicas run it. */
  owner: string;
  kind: string;
  payload?: unknown;
  /** Who may see it. A job with no subject is internal: no list shows it, and its row goes when it ends. */
  subject?: string;
  collection?: string;
  total?: number;
}

/** False if a job with this id is already there. */
export async function enqueueJob(
  db: Database,
  { payload = null, total = 0, ...job }: NewJob,
): Promise<boolean> {
  const added = await db
    .insertInto('jobs')
    .values({
      ...job,
      total,
      payload: JSON.stringify(payload),
      status: 'queued',
      due_at: Date.now(),
      created_at: new Date().toISOString(),
    })
    .onConflict((conflict) => conflict.column('id').doNothing())
    .returning('id')
    .executeTakeFirst();
  return added !== undefined;
}

/** Ends a job that has not ended. A worker that holds it loses its lease, and can write no more. */
export async function endJob(
  db: Database,
  id: string,
  status: 'done' | 'failed' | 'cancelled',
  error?: Problem,
): Promise<void> {
  await db.deleteFrom('jobs').where('id', '=', id).where('subject', 'is', null).execute();
  await db
    .updateTable('jobs')
    .set({
      status,
      lease: null,
      error: error ? JSON.stringify(error) : null,
      finished_at: new Date().toISOString(),
    })
    .where('id', '=', id)
    .where('status', 'in', ['queued', 'running'])
    .execute();
}

/** Queues an ended job again, with all its attempts and these counts. */
export async function requeueJob(
  db: Database,
  id: string,
  counts: Pick<JobRow, 'total' | 'completed' | 'unchanged'>,
): Promise<void> {
  await db
    .updateTable('jobs')
    .set({ ...counts, status: 'queued', attempts: 0, due_at: Date.now(), error: null, finished_at: null })
    .where('id', '=', id)
    .execute();
}

export async function recordProgress(
  db: Database,
  id: string,
  {
    changed = 0,
    unchanged = 0,
    failures = [],
    warnings = [],
  }: { changed?: number; unchanged?: number; failures?: JobFailure[]; warnings?: JobFailure[] },
): Promise<void> {
  await db
    .updateTable('jobs')
    .set((eb) => ({
      completed: eb('completed', '+', changed + unchanged),
      unchanged: eb('unchanged', '+', unchanged),
      // A long job that gets on may outlive any number of crashes.
      ...(changed > 0 && { attempts: 1, error: null }),
    }))
    .where('id', '=', id)
    .execute();
  for (const [table, notes] of [
    ['job_failures', failures],
    ['job_warnings', warnings],
  ] as const) {
    for (const batch of batches(notes))
      await db
        .insertInto(table)
        .values(batch.map((note) => ({ ...note, job_id: id })))
        .execute();
  }
}

/** Says why a running job is not getting on, or with null that it is again. */
export async function recordWait(db: Database, id: string, reason: string | null): Promise<void> {
  const error = reason === null ? null : JSON.stringify(toProblem(new ShirabeError('unavailable', reason)));
  await db.updateTable('jobs').set({ error }).where('id', '=', id).execute();
}

function jobsOf(db: Database, caller: Caller) {
  return db.selectFrom('jobs').selectAll().where(jobAdmits(caller));
}

/** Why no worker has taken a job that is due. Waiting behind jobs that are getting on needs no reason. */
async function whyOverdue(
  db: Database,
  { owner, kind, status, due_at }: JobRow,
): Promise<Problem | undefined> {
  const since = Date.now() - OVERDUE_MS;
  if ((status !== 'queued' && status !== 'running') || due_at > since) return undefined;
  const ahead = await db
    .selectFrom('jobs')
    .select('error')
    .where('owner', '=', owner)
    .where('kind', '=', kind)
    .where('status', '=', 'running')
    .where('due_at', '>', since)
    .execute();
  if (ahead.some(({ error }) => error === null)) return undefined;
  const held = ahead[0]?.error;
  const what = status === 'running' ? 'The replica that had this job went silent. ' : '';
  const detail = held
    ? `It waits behind jobs that are held up. ${(JSON.parse(held) as Problem).detail}`
    : `${what}No replica of the service ${owner} is taking jobs. Start it, or check its log; the job then carries on.`;
  return toProblem(new ShirabeError('unavailable', detail));
}

async function toJob(db: Database, caller: Caller, row: JobRow): Promise<Job> {
  const { id, kind, collection, status, total, completed, unchanged, created_at, finished_at } = row;
  const notesIn = async (table: 'job_failures' | 'job_warnings') => {
    const notes = db.selectFrom(table).select(['id', 'code', 'detail']).where('job_id', '=', id);
    return readableNotes(db, caller, collection, await notes.orderBy('key').execute());
  };
  const error =
    (await whyOverdue(db, row)) ?? (row.error === null ? null : (JSON.parse(row.error) as Problem));
  return {
    id,
    kind,
    collection,
    status,
    total,
    completed,
    unchanged,
    failures: await notesIn('job_failures'),
    warnings: await notesIn('job_warnings'),
    error,
    created_at,
    finished_at,
  };
}

export async function findJob(db: Database, caller: Caller, id: string): Promise<JobRow> {
  const row = await jobsOf(db, caller).where('id', '=', id).executeTakeFirst();
  if (!row)
    throw new ShirabeError('not_found', `There is no job "${id}". Check the id against the list of jobs.`);
  return row;
}

export async function getJob(db: Database, caller: Caller, id: string): Promise<Job> {
  return toJob(db, caller, await findJob(db, caller, id));
}

export async function listJobs(
  db: Database,
  caller: Caller,
  { cursor, limit, status, collection }: JobQuery,
): Promise<Page<Job>> {
  const before = readTimeCursor(cursor);
  const rows = await jobsOf(db, caller)
    .where((eb) => eb.and({ status, collection }))
    .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(before.created_at, before.id)))
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  const { items, next_cursor } = toPage(rows, limit, timeKey);
  return { items: await Promise.all(items.map((row) => toJob(db, caller, row))), next_cursor };
}
