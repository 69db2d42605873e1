import { ragAddress } from '@shirabe/contracts';
import { discardAbandonedUploads, JobWorker, Repeater } from '@shirabe/database';
import { INGEST_JOB } from './ingestion/accept.ts';
import { abandonIngestJob, runIngestJob } from './ingestion/ingest-job.ts';
import type { Rag } from './rag.ts';
import { runReindexJob } from './upkeep/reindex.ts';
import {
  auditStores,
  FILL_JOB,
  planUpkeep,
  PURGE_JOB,
  REINDEX_JOB,
  runFillJob,
  runPurgeJob,
} from './upkeep/upkeep.ts';

/** A replica is woken for the jobs that it queues itself, and on a small machine polling takes from the model. */
const POLL_MS = 1000;
const PLAN_EVERY_MS = 2000;
const AUDIT_EVERY_MS = 20_000;

/** A RAG service's jobs. */
export class Background {
  readonly #parts: (JobWorker | Repeater)[];
  readonly #audit: Repeater;

  constructor(rag: Rag) {
    const { db, log, service } = rag;
    const own = { db, log, owner: ragAddress(service), turn: ragAddress(service), pollMs: POLL_MS };
    const workers = [
      // More than one at a time, so that a small upload does not wait for a large one.
      new JobWorker({
        ...own,
        kind: INGEST_JOB,
        concurrency: 4,
        run: (job) => runIngestJob(rag, job),
        giveUp: abandonIngestJob,
      }),
      new JobWorker({ ...own, kind: PURGE_JOB, concurrency: 1, run: (job) => runPurgeJob(rag, job) }),
      new JobWorker({ ...own, kind: FILL_JOB, concurrency: 4, run: (job) => runFillJob(rag, job) }),
      new JobWorker({ ...own, kind: REINDEX_JOB, concurrency: 1, run: (job) => runReindexJob(rag, job) }),
    ];
    const plan = async (): Promise<void> => {
      if (await planUpkeep(rag)) for (const worker of workers) worker.wake();
    };
    this.#parts = [...workers, new Repeater(plan, PLAN_EVERY_MS, log)];
    this.#audit = new Repeater(
      () => discardAbandonedUploads(db).then(() => auditStores(rag)),
      AUDIT_EVERY_MS,
      log,
    );
  }

  start(): void {
    for (const part of [...this.#parts, this.#audit]) part.start();
  }

  wake(): void {
    for (const part of this.#parts) part.wake();
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#parts, this.#audit].map((part) => part.stop()));
  }
}
