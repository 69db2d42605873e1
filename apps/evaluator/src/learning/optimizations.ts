import {
  EVALUATOR_ADDRESS,
  ShirabeError,
  systemCaller,
  type JobAccepted,
  type LearningSettings,
  type NewOptimization,
  type Optimization,
} from '@shirabe/contracts';
import { endJob, enqueueJob, inTurn, type Database } from '@shirabe/database';
import { RELEASES_TURN } from '../releases/store.ts';
import { STEPS } from './job.ts';

export const OPTIMIZE_JOB = 'optimize';

async function start(
  trx: Database,
  settings: LearningSettings,
  subject: string,
  { activate, model_calls = settings.model_calls }: NewOptimization,
): Promise<JobAccepted> {
  const active = await trx
    .selectFrom('jobs')
    .innerJoin('optimizations', 'optimizations.job_id', 'jobs.id')
    .select('job_id')
    .where('status', 'in', ['queued', 'running'])
    .where('outcome', 'is', null)
    .executeTakeFirst();
  // Two at once would test on the same questions.
  if (active) {
    if (activate)
      await trx
        .updateTable('optimizations')
        .set({ activate: 1 })
        .where('job_id', '=', active.job_id)
        .execute();
    return active;
  }
  const job_id = crypto.randomUUID();
  await enqueueJob(trx, { id: job_id, owner: EVALUATOR_ADDRESS, kind: OPTIMIZE_JOB, subject, total: STEPS });
  await trx
    .insertInto('optimizations')
    .values({
      job_id,
      activate: (activate ?? settings.activate) ? 1 : 0,
      budget: model_calls,
      model_calls: 0,
      created_at: new Date().toISOString(),
    })
    .execute();
  return { job_id };
}

export function startOptimization(
  db: Database,
  settings: LearningSettings,
  subject: string,
  asked: NewOptimization,
): Promise<JobAccepted> {
  return inTurn(db, RELEASES_TURN, (trx) => start(trx, settings, subject, asked));
}

/** Due once enough new ratings have gathered, and both the first of them and the last optimisation are a period old. */
async function isDue(db: Database, { every_hours, new_ratings }: LearningSettings): Promise<boolean> {
  if (every_hours === null) return false;
  const before = new Date(Date.now() - every_hours * 3_600_000).toISOString();
  const recent = db.selectFrom('optimizations').select('job_id').where('created_at', '>', before).limit(1);
  if (await recent.executeTakeFirst()) return false;
  const { count, first } = await db
    .selectFrom('feedback')
    .leftJoin('feedback_uses', 'feedback_uses.run_id', 'feedback.run_id')
    .select((eb) => [eb.fn.countAll<number>().as('count'), eb.fn.min('created_at').as('first')])
    .where('feedback_uses.run_id', 'is', null)
    .executeTakeFirstOrThrow();
  return count >= new_ratings && first <= before;
}

/** Every replica calls this, and one starts the job. */
export async function startIfDue(db: Database, settings: LearningSettings): Promise<void> {
  if (!(await isDue(db, settings))) return;
  await inTurn(db, RELEASES_TURN, async (trx) => {
    if (await isDue(trx, settings)) await start(trx, settings, systemCaller.subject, {});
  });
}

export async function getOptimization(db: Database, id: string): Promise<Optimization> {
  const row = await db.selectFrom('optimizations').selectAll().where('job_id', '=', id).executeTakeFirst();
  if (!row)
    throw new ShirabeError('not_found', `There is no optimisation "${id}". Its id is that of its job.`);
  return { ...row, activate: row.activate === 1 };
}

export function cancelOptimization(db: Database, id: string): Promise<void> {
  return inTurn(db, RELEASES_TURN, async (trx) => {
    if ((await getOptimization(trx, id)).outcome === null) await endJob(trx, id, 'cancelled');
  });
}
