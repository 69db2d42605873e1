import { z } from 'zod';
import { pageOf, PageQuery } from '../api/fields.ts';
import { JobAccepted } from '../api/jobs.ts';
import { ChangeQuery, NewOptimization, Optimization, Release, ReleaseChange } from '../api/releases.ts';
import { message, Nothing } from './message.ts';

const byId = z.object({ id: z.string() });

/** All are for admins. */
export const releaseMessages = {
  /** While one is under way, this gives that one's job. */
  optimize: message(NewOptimization, JobAccepted),
  getOptimization: message(byId, Optimization),
  listReleases: message(PageQuery, pageOf(Release)),
  getRelease: message(byId, Release),
  listChanges: message(byId.extend(ChangeQuery.shape), pageOf(ReleaseChange)),
  activateRelease: message(byId, Release),
  rollBack: message(Nothing, Release, { repeatable: false }),
};
