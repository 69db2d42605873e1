import { ShirabeError, type Job } from '@shirabe/contracts';
import { findJob, getJob } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { Services } from '../services.ts';

/** A job is changed by the service that holds its collection, as that service's rows change with it. */
export async function controlJob(
  services: Services,
  action: 'cancelJob' | 'retryJob',
  id: string,
  call: Call,
): Promise<Job> {
  const { kind, collection } = await findJob(services.db, call.caller, id);
  if (kind === 'optimize' && action === 'cancelJob') {
    await services.evaluator.cancelOptimization({ id }, call);
    return getJob(services.db, call.caller, id);
  }
  if (collection === null)
    throw new ShirabeError('conflict', `A job of the kind "${kind}" can't be cancelled or retried here.`);
  await services.inCollection(action, { collection, job_id: id }, call);
  return getJob(services.db, call.caller, id);
}
