import { ragAddress } from '@shirabe/contracts';
import { JobWorker, Repeater, type LeasedJob } from '@shirabe/database';
import { INGEST_JOB } from './ingestion/accept.ts';
import { runIngestJob } from './ingestion/ingest-job.ts';
import type { Rag } from './rag.ts';
import { FILL_JOB, planUpkeep, PURGE_JOB, runFillJob, runPurgeJob } from './upkeep/upkeep.ts';

const PLAN_EVERY_MS = 2000;

/** A RAG service's jobs. */
export class Background {
  readonly #parts: (JobWorker | Repeater)[];

  constructor(rag: Rag) {
    const { db, log, service } = rag;
    const worker = (kind: string, concurrency: number, run: (rag: Rag, job: LeasedJob) => Promise<void>) =>
      new JobWorker({ db, log, owner: ragAddress(service), kind, concurrency, run: (job) => run(rag, job) });
    this.#parts = [
      // More than one, so that a small upload does not wait for a large one.
      worker(INGEST_JOB, 4, runIngestJob),
      worker(PURGE_JOB, 1, runPurgeJob),
      worker(FILL_JOB, 1, runFillJob),
      new Repeater(() => planUpkeep(rag), PLAN_EVERY_MS, log),
    ];
  }

  start(): void {
    for (const part of this.#parts) part.start();
  }

  wake(): void {
    for (const part of this.#parts) part.wake();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#parts.map((part) => part.stop()));
  }
}
