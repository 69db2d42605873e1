import { setTimeout } from 'node:timers/promises';
import { Job } from '@shirabe/contracts';
import { progressBar } from '../output/progress.ts';
import { tell } from '../output/terminal.ts';
import { path, type Client } from './client.ts';

export async function waitForJobs(client: Client, ids: string[]): Promise<Job[]> {
  const bar = progressBar('Indexing', 'documents');
  const jobs = new Map<string, Job>();
  const isOver = (id: string) => !['queued', 'running', undefined].includes(jobs.get(id)?.status);
  try {
    for (let pause = 20; !ids.every(isOver); pause = Math.min(2 * pause, 400)) {
      await setTimeout(pause, undefined, { signal: client.signal });
      for (const id of ids)
        if (!isOver(id)) jobs.set(id, await client.json(Job, 'GET', path`/v1/jobs/${id}`));
      bar.update(
        sum(jobs.values(), (job) => job.completed + job.failures.length),
        sum(jobs.values(), (job) => job.total),
      );
    }
  } finally {
    bar.stop();
    if (client.signal.aborted)
      tell(
        'The documents are stored, and indexing goes on whenever Shirabe runs. "shirabe jobs" shows how far it is.',
      );
  }
  return [...jobs.values()];
}

export function sum(jobs: Iterable<Job>, countOf: (job: Job) => number): number {
  return [...jobs].reduce((total, job) => total + countOf(job), 0);
}
