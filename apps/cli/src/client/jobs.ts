import { setTimeout } from 'node:timers/promises';
import { hasCode, Job, type JobFailure } from '@shirabe/contracts';
import { progressBar } from '../output/progress.ts';
import { oneLine, tell } from '../output/terminal.ts';
import { path, type Client } from './client.ts';

/** Jobs are taken in order, so only the first few that have not ended can have news. */
const POLLED = 6;
/** A job outlives a restart of the gateway, and so does the wait for it. */
const OUTAGE_MS = 120_000;

/** Waits until the jobs have ended, showing their progress and whatever holds them up. */
export async function waitForJobs(
  client: Client,
  ids: string[],
  [doing, units] = ['Indexing', 'documents'],
): Promise<Job[]> {
  const bar = progressBar(doing, units);
  const jobs = new Map<string, Job>();
  const unended = () => ids.filter((id) => ['queued', 'running', undefined].includes(jobs.get(id)?.status));
  let told: string | undefined;
  const explain = (reason?: string): void => {
    if (reason === undefined || reason === told) return;
    bar.stop();
    tell(`Waiting. ${oneLine(reason, 800)}`);
    told = reason;
  };

  try {
    let heardAt = Date.now();
    for (let pause = 20; unended().length > 0; pause = Math.min(1.3 * pause, 400)) {
      await setTimeout(pause, undefined, { signal: client.signal });
      try {
        for (const id of unended().filter((id, at) => at < POLLED || !jobs.has(id)))
          jobs.set(id, await client.json(Job, 'GET', path`/v1/jobs/${id}`));
        heardAt = Date.now();
        explain(unended().flatMap((id) => jobs.get(id)?.error?.detail ?? [])[0]);
      } catch (error) {
        if (!hasCode(error, 'unavailable') || Date.now() - heardAt > OUTAGE_MS) throw error;
        explain(error.message);
      }
      bar.update(
        sum(jobs.values(), (job) => job.completed + job.failures.length),
        sum(jobs.values(), (job) => job.total),
      );
    }
  } finally {
    bar.stop();
    if (client.signal.aborted)
      tell('The work is stored, and goes on whenever Shirabe runs. "shirabe jobs" shows how far it is.');
  }
  return [...jobs.values()];
}

export function sum(jobs: Iterable<Job>, countOf: (job: Job) => number): number {
  return [...jobs].reduce((total, job) => total + countOf(job), 0);
}

/** One failure for each job that did not run to its end. */
export function stoppedJobs(jobs: Job[]): JobFailure[] {
  return jobs
    .filter(({ status }) => status !== 'done')
    .map(({ id, status, error }) => ({
      id: `job ${id}`,
      code: error?.code ?? status,
      detail: `${error?.detail ?? `It was ${status}.`} "shirabe jobs --retry ${id}" takes it up again.`,
    }));
}
