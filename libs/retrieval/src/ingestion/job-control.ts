import { requireRole, ShirabeError, type Caller } from '@shirabe/contracts';
import {
  endJob,
  findJob,
  requeueJob,
  type CollectionRow,
  type Database,
  type JobRow,
} from '@shirabe/database';
import { isWhole } from '../indexes/backlog.ts';
import { indexesOf } from '../indexes/records.ts';
import { INGEST_JOB } from './accept.ts';
import { reviveWrites, SHELF_DAYS, shelveWrites } from './shelf.ts';

/** Cancelling or retrying a job takes the role that starting it took. */
async function ownJob(trx: Database, caller: Caller, collection: CollectionRow, id: string): Promise<JobRow> {
  const job = await findJob(trx, caller, id);
  if (job.kind !== INGEST_JOB) requireRole(caller, 'admin');
  if (job.payload === JSON.stringify(collection.id)) return job;
  throw new ShirabeError('conflict', "The job's collection was deleted. Send its documents again.");
}

/** Disowns half-built copies of an index, or upkeep would finish them. It drops them instead, as nothing uses them. */
async function disownCopies(trx: Database, collectionId: number): Promise<void> {
  const indexes = await indexesOf(trx, collectionId);
  for (const { id, kind, made_by, store } of indexes) {
    const original = indexes.find(
      (other) => other.id < id && other.kind === kind && other.made_by === made_by && other.store === store,
    );
    if (original && (await isWhole(trx, original)) && !(await isWhole(trx, { id })))
      await trx.updateTable('indexes').set({ made_by: 'cancelled' }).where('id', '=', id).execute();
  }
}

/** What the job has made current stays. */
export async function cancelJob(
  trx: Database,
  caller: Caller,
  collection: CollectionRow,
  id: string,
): Promise<void> {
  const { status, kind } = await ownJob(trx, caller, collection, id);
  if (status === 'cancelled') return;
  if (status === 'done' || status === 'failed')
    throw new ShirabeError('conflict', `The job has ended as ${status}, so there is nothing to cancel.`);
  await endJob(trx, id, 'cancelled');
  await (kind === INGEST_JOB ? shelveWrites(trx, id) : disownCopies(trx, collection.id));
}

/** Queues an ended job again, for what it left undone. */
export async function retryJob(
  trx: Database,
  caller: Caller,
  collection: CollectionRow,
  id: string,
): Promise<void> {
  const { status, kind, total, completed, unchanged } = await ownJob(trx, caller, collection, id);
  if (status === 'queued' || status === 'running')
    throw new ShirabeError('conflict', `The job is still ${status}. Wait for it, or cancel it first.`);
  if (kind !== INGEST_JOB) {
    if (status === 'done') throw new ShirabeError('conflict', 'The job is done. Start another reindex.');
    // A total of zero has it add its indexes anew.
    return requeueJob(trx, id, { total: 0, completed: 0, unchanged: 0 });
  }

  const revived = await reviveWrites(trx, caller, collection, id);
  if (revived === 0) {
    const detail = `The job has nothing left to retry: its documents were added, written again or deleted, or have been kept for their ${SHELF_DAYS} days. Send again any that are missing.`;
    throw new ShirabeError('conflict', detail);
  }
  const { failed } = await trx
    .selectFrom('job_failures')
    .select((eb) => eb.fn.countAll<number>().as('failed'))
    .where('job_id', '=', id)
    .executeTakeFirstOrThrow();
  const overtaken = total - completed - failed - revived;
  await requeueJob(trx, id, { total, completed: completed + overtaken, unchanged: unchanged + overtaken });
}
