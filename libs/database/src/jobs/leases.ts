import { randomUUID } from 'node:crypto';
import type { Problem } from '@shirabe/contracts';
import type { SelectQueryBuilder } from 'kysely';
import { isPostgres } from '../postgres.ts';
import type { Database, Tables } from '../tables.ts';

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

type JobIds = SelectQueryBuilder<Tables, 'jobs', { id: string }>;

/** Updates the chosen jobs, but for those that another transaction is writing to: it waits for none. */
function updateIdle(db: Database, chosen: JobIds) {
  return db
    .with('chosen', () => (isPostgres(db) ? chosen.forUpdate().skipLocked() : chosen))
    .updateTable('jobs')
    .where('id', 'in', (eb) => eb.selectFrom('chosen').select('id'));
}

/** Claims jobs that are waiting or whose lease has lapsed. An attempt counts from here, so one that crashes the process counts too. */
export async function claimJobs(
  db: Database,
  {
    owner,
    kind,
    otherKinds = [],
    count,
    leaseMs,
  }: { owner: string; kind: string; otherKinds?: string[]; count: number; leaseMs: number },
): Promise<Lease[]> {
  const due = db
    .selectFrom('jobs')
    .select('id')
    .where('owner', '=', owner)
    .where('kind', 'in', [kind, ...otherKinds])
    .where('status', 'in', ['queued', 'running'])
    .where('due_at', '<=', Date.now())
    .orderBy('due_at')
    .limit(count);
  // Reading first keeps an idle worker off the write lock.
  if (!(await due.executeTakeFirst())) return [];
  const token = randomUUID();
  const rows = await updateIdle(db, due)
    .set((eb) => ({
      status: 'running',
      lease: token,
      due_at: Date.now() + leaseMs,
      attempts: eb('attempts', '+', 1),
    }))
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

/** Extends those of the leases that are still this worker's, and returns the others. */
export async function renewLeases(db: Database, leases: Lease[], leaseMs: number): Promise<Lease[]> {
  const held = db
    .selectFrom('jobs')
    .select('id')
    .where(
      'id',
      'in',
      leases.map(({ id }) => id),
    )
    .where(
      'lease',
      'in',
      leases.map(({ token }) => token),
    );
  await updateIdle(db, held)
    .set({ due_at: Date.now() + leaseMs })
    .execute();
  const kept = new Map((await held.select('lease').execute()).map(({ id, lease }) => [id, lease]));
  return leases.filter(({ id, token }) => kept.get(id) !== token);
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
