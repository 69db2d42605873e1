import { z } from 'zod';
import { Degradation, pageOf, PageQuery } from '../api/fields.ts';
import { JobAccepted } from '../api/jobs.ts';
import { ChangeQuery, NewOptimization, Optimization, Release, ReleaseChange } from '../api/releases.ts';
import { RunStatus } from '../api/runs.ts';
import { Caller } from '../caller.ts';
import { message, Nothing } from './message.ts';

const byId = z.object({ id: z.string() });

/** All are for admins. */
export const releaseMessages = {
  /** While one is under way, this gives that one's job. */
  optimize: message(NewOptimization, JobAccepted),
  getOptimization: message(byId, Optimization),
  cancelOptimization: message(byId, Nothing),
  listReleases: message(PageQuery, pageOf(Release)),
  getRelease: message(byId, Release),
  listChanges: message(byId.extend(ChangeQuery.shape), pageOf(ReleaseChange)),
  activateRelease: message(byId, Release),
  rollBack: message(Nothing, Release, { repeatable: false }),
};

export const RehearsalRequest = z.object({
  question: z.string(),
  as: Caller,
  /** Left out for the defaults. */
  release: z.string().optional(),
  /** The most chat calls. At 0 the answer is quoted. */
  model_calls: z.int().min(0),
});
export type RehearsalRequest = z.infer<typeof RehearsalRequest>;

export const Rehearsal = z.object({
  status: RunStatus,
  cited: z.array(z.object({ collection: z.string(), document_id: z.string() })),
  supported: z.boolean(),
  model_calls: z.int(),
  degraded: z.array(Degradation),
});
export type Rehearsal = z.infer<typeof Rehearsal>;
