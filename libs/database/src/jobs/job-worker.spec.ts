import { once } from 'node:events';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { systemCaller } from '@shirabe/contracts';
import { createLog } from '@shirabe/telemetry';
import { eventually, onEachDatabase } from '@shirabe/testing';
import { migrate } from '../migrate.ts';
import { openDatabase } from '../open.ts';
import { JobWorker } from './job-worker.ts';
import { endJob, enqueueJob, getJob, recordProgress } from './jobs.ts';
import { claimJobs, LeaseLost } from './leases.ts';

const queue = { owner: 'test', kind: 'work' };
let db;
let workers;

function work(run, options = {}) {
  const worker = new JobWorker({
    db,
    log: createLog('silent'),
    ...queue,
    concurrency: 2,
    retryMs: 1,
    run,
    ...options,
  });
  workers.push(worker);
  worker.start();
  return worker;
}
const read = (id = 'a') => getJob(db, systemCaller, id);
const reaches = (status, id?) => eventually(async () => expect((await read(id)).status).toBe(status));
const advance = (job) => job.commit((trx) => recordProgress(trx, job.id, { changed: 1 }));
/** As a process does that claims a job and then dies. */
const claimAndDie = () => claimJobs(db, { ...queue, count: 1, leaseMs: 0 });

onEachDatabase('jobs', (newDatabase) => {
  beforeEach(async () => {
    db = openDatabase(await newDatabase());
    workers = [];
    await migrate(db);
    await enqueueJob(db, { ...queue, id: 'a', subject: 'ana' });
  });
  afterEach(async () => {
    await Promise.all(workers.map((worker) => worker.stop()));
    await db.destroy();
  });

  test('two replicas run each job once', async () => {
    const ids = Array.from({ length: 20 }, (_, n) => `job-${n}`);
    for (const id of ids) await enqueueJob(db, { ...queue, id, subject: 'ana' });
    work(advance);
    work(advance);
    for (const id of ids) {
      await reaches('done', id);
      expect((await read(id)).completed).toBe(1);
    }
  });

  test('a job is taken over when its lease lapses, and the old holder can write no more', async () => {
    const taken = Promise.withResolvers();
    const sleeper = work((job) => (taken.resolve(job), once(job.signal, 'abort')), {
      concurrency: 1,
      leaseMs: 600_000,
    });
    const stale = await taken.promise;
    await db.updateTable('jobs').set({ due_at: 0 }).execute();
    work(advance);
    await reaches('done');
    await expect(advance(stale)).rejects.toThrow(LeaseLost);
    await sleeper.stop();
    expect(await read()).toMatchObject({ status: 'done', completed: 1 });
  });

  test('a job that keeps failing is tried five times, then fails with its cause', async () => {
    let attempts = 0;
    work(() => Promise.reject(new Error(`Disk full, attempt ${++attempts}`)));
    await reaches('failed');
    expect((await read()).error.detail).toContain('Disk full, attempt 5');
  });

  test('a job that keeps killing its process is given up without running again', async () => {
    for (let death = 0; death < 5; death++) expect(await claimAndDie()).toHaveLength(1);
    work(advance);
    await reaches('failed');
    expect(await read()).toMatchObject({ completed: 0, error: { detail: expect.stringContaining('died') } });
  });

  test('a service that stops hands its job back, however often', async () => {
    for (let restart = 0; restart < 6; restart++) {
      const taken = Promise.withResolvers();
      const worker = work((job) => (taken.resolve(), once(job.signal, 'abort')));
      await taken.promise;
      await worker.stop();
      expect((await read()).status).toBe('queued');
    }
    work(advance);
    await reaches('done');
  });

  test('a job that is cancelled elsewhere is told to stop', async () => {
    const taken = Promise.withResolvers();
    work((job) => (taken.resolve(job), once(job.signal, 'abort')), { leaseMs: 1000, concurrency: 1 });
    const stopped = once((await taken.promise).signal, 'abort');
    await endJob(db, 'a', 'cancelled');
    await stopped;
    expect((await read()).status).toBe('cancelled');
  });

  test("a job is its sender's and the admin's to see", async () => {
    const writer = (subject) => ({ subject, role: 'writer', groups: [] });
    expect((await getJob(db, writer('ana'), 'a')).id).toBe('a');
    await expect(getJob(db, writer('ben'), 'a')).rejects.toMatchObject({ code: 'not_found' });
  });
});
