import { DEFAULTS, ShirabeError, systemCaller, type Release } from '@shirabe/contracts';
import { inTurn, liveRelease, type Database, type Tables } from '@shirabe/database';
import { findRelease, getRelease } from './listing.ts';
import { RELEASES_TURN } from './store.ts';

type Place = Pick<Tables['activations'], 'sequence' | 'release_id' | 'back_to'>;

const start: Place = { sequence: 0, release_id: DEFAULTS, back_to: null };

async function lastUpTo(db: Database, sequence = 2 ** 30): Promise<Place> {
  const earlier = db.selectFrom('activations').selectAll().where('sequence', '<=', sequence);
  return (await earlier.orderBy('sequence', 'desc').limit(1).executeTakeFirst()) ?? start;
}

async function append(trx: Database, place: Place, subject: string): Promise<void> {
  await trx
    .insertInto('activations')
    .values({ ...place, subject, created_at: new Date().toISOString() })
    .execute();
}

async function makeLive(trx: Database, release_id: string, subject: string): Promise<void> {
  const last = await lastUpTo(trx);
  if (last.release_id !== release_id)
    await append(trx, { sequence: last.sequence + 1, release_id, back_to: last.sequence }, subject);
}

export function activateRelease(db: Database, name: string, subject: string): Promise<Release> {
  return inTurn(db, RELEASES_TURN, async (trx) => {
    const { id, number, passed, verdict } = await findRelease(trx, name);
    if (!passed)
      throw new ShirabeError(
        'conflict',
        `Release ${number ?? id} did not pass the gate, so it can't go live. ${verdict} Gather more feedback, and optimise again.`,
      );
    await makeLive(trx, id, subject);
    return getRelease(trx, id);
  });
}

/** Undoes the last activation that has not been undone, so a second rollback goes further back. */
export function rollBack(db: Database, subject: string): Promise<Release> {
  return inTurn(db, RELEASES_TURN, async (trx) => {
    const last = await lastUpTo(trx);
    if (last.back_to === null)
      throw new ShirabeError(
        'conflict',
        'There is nothing to roll back: the defaults are live, and nothing came before them.',
      );
    const { release_id, back_to } = await lastUpTo(trx, last.back_to);
    await append(trx, { sequence: last.sequence + 1, release_id, back_to }, subject);
    return getRelease(trx, release_id);
  });
}

/** If the optimisation was asked to, and no admin has changed the live release since it was compared with that. */
export async function activateOnPassing(
  trx: Database,
  job_id: string,
  release_id: string,
  comparedWith: string | undefined,
): Promise<boolean> {
  const { activate, subject } = await trx
    .selectFrom('optimizations')
    .innerJoin('jobs', 'jobs.id', 'optimizations.job_id')
    .select(['activate', 'subject'])
    .where('job_id', '=', job_id)
    .executeTakeFirstOrThrow();
  if (!activate || (await liveRelease(trx)) !== comparedWith) return false;
  await makeLive(trx, release_id, subject ?? systemCaller.subject);
  // No request makes this change, so the gateway can't record it.
  await trx
    .insertInto('audit_entries')
    .values({
      id: crypto.randomUUID(),
      created_at: new Date().toISOString(),
      kind: 'change',
      subject,
      action: `POST /v1/releases/${release_id}/activate`,
      status: 200,
      details: JSON.stringify({ job_id }),
      count: 1,
    })
    .execute();
  return true;
}
