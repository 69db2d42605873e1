import { randomUUID } from 'node:crypto';
import type { Problem } from '@shirabe/contracts';
import type { Database } from '../tables.ts';

export interface Lease {
  id: string;
  /** New with each claim, so that a worker that was taken for dead can't pass for its successor. */
  token: string;
  payload: unknown;
  attempts: number;
}

export class LeaseLost extends Error {
  constructor() {
    super('The job was cancelled, or another replica took it over.');
  }
}

/** Claims jobs that are waiting or whose lease has lapsed. An attempt counts from here, so one that crashes the process counts too. */
export async function claimJobs(
  db: Database,
  { owner, kind, count, leaseMs }: { owner: string; kind: string; count: number; leaseMs: number },
): Promise<Lease[]> {
  const due = db
    .selectFrom('jobs')
    .select('id')
    .where('owner', '=', owner)
    .where('kind', '=', kind)
    .where('status', 'in', ['queued', 'running'])
    .where('due_at', '<=', Date.now())
    .orderBy('due_at')
    .limit(count);
  // Reading first keeps an idle worker off the write lock.
  if (!(await due.executeTakeFirst())) return [];
  const token = randomUUID();
  const rows = await db
    .updateTable('jobs')
    .set((eb) => ({
      status: 'running',
      lease: token,
      due_at: Date.now() + leaseMs,
      attempts: eb('attempts', '+', 1),
    }))
    .where('id', 'in', due)
    .returning(['id', 'payload', 'attempts'])
    .execute();
  return rows.map(({ id, payload, attempts }) => ({
    id,
    token,
    attempts,
    payload: JSON.parse(payload) as unknown,
  }));
}

/** Extends a lease, or throws if it is no longer this worker's. */
export async function renewLease(db: Database, { id, token }: Lease, leaseMs: number): Promise<void> {
  const renewed = await db
    .updateTable('jobs')
    .set({ due_at: Date.now() + leaseMs })
    .where('id', '=', id)
    .where('lease', '=', token)
    .returning('id')
    .executeTakeFirst();
  if (!renewed) throw new LeaseLost();
}

/** Puts a job back in the queue: after a pause if it failed, or at once and with its attempt refunded if it didn't. */
export async function releaseLease(
  db: Database,
  lease: Lease,
  failure?: { error: Problem; pauseMs: number },
): Promise<void> {
  await db
    .updateTable('jobs')
    .set({
      status: 'queued',
      lease: null,
      due_at: Date.now() + (failure?.pauseMs ?? 0),
      attempts: failure ? lease.attempts : lease.attempts - 1,
      error: failure ? JSON.stringify(failure.error) : null,
    })
    .where('id', '=', lease.id)
    .where('lease', '=', lease.token)
    .execute();
}
