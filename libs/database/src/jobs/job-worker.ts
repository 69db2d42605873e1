import { setTimeout } from 'node:timers/promises';
import { hasCode, ShirabeError, toProblem, type Problem, type TraceContext } from '@shirabe/contracts';
import { inTrace, type Log } from '@shirabe/telemetry';
import type { Database } from '../tables.ts';
import { inTurn } from '../transactions.ts';
import { countDocuments, observeJob, readCounts } from './job-telemetry.ts';
import { endJob } from './jobs.ts';
import { claimJobs, LeaseLost, releaseLease, renewLease, renewLeases, type Lease } from './leases.ts';
import { Repeater } from './repeater.ts';

export interface LeasedJob {
  id: string;
  payload: unknown;
  /** Aborts when the job is cancelled or taken over, or the service stops. */
  signal: AbortSignal;
  /** A transaction that happens only while the lease is this worker's. All of a job's writes go through it. */
  commit<Result>(write: (trx: Database) => Promise<Result>): Promise<Result>;
}

export interface JobWorkerOptions {
  db: Database;
  log: Log;
  owner: string;
  kind: string;
  /** Kinds that share its queue and its concurrency. */
  otherKinds?: string[];
  concurrency: number;
  /** The name under which its jobs' commits take turns with other writes. By default, each job's id. */
  turn?: string;
  /** Must be safe to run twice: after a crash it starts again, on whatever it had committed. It gives `ended` if it has ended the job itself. */
  run(job: LeasedJob): Promise<void> | Promise<'ended'>;
  /** The trace that a job belongs to, if it has one already. */
  traceOf?(id: string): Promise<TraceContext>;
  /** Runs in the transaction that fails a job for good. */
  giveUp?(trx: Database, id: string, error: Problem): Promise<void>;
  /** How long running jobs get to finish when the service stops, before they are handed back. */
  drainMs?: number;
  /** How often it looks for jobs that no one woke it for. */
  pollMs?: number;
  leaseMs?: number;
  retryMs?: number;
}

const POLL_MS = 250;
const MAX_ATTEMPTS = 5;

interface Held {
  lease: Lease;
  controller: AbortController;
  renewedAt: number;
  ended: Promise<void>;
}

/** Runs one kind of job for one service. Any number of replicas may run one each. */
export class JobWorker {
  readonly #options: JobWorkerOptions;
  readonly #leaseMs: number;
  readonly #held = new Set<Held>();
  readonly #polling: Repeater;
  #draining = false;

  constructor(options: JobWorkerOptions) {
    this.#options = options;
    this.#leaseMs = options.leaseMs ?? 10_000;
    this.#polling = new Repeater(() => this.#poll(), options.pollMs ?? POLL_MS, options.log);
  }

  start(): void {
    countDocuments(this.#options);
    this.#polling.start();
  }

  /** Looks for new jobs now, without waiting for the next poll. */
  wake(): void {
    this.#polling.wake();
  }

  /** Stops a job here and now, if this replica holds it. Another replica finds out when it next renews the lease. */
  interrupt(id: string): void {
    for (const { lease, controller } of this.#held) if (lease.id === id) controller.abort(new LeaseLost());
  }

  async stop(): Promise<void> {
    this.#draining = true;
    const allEnded = () => Promise.all([...this.#held].map(({ ended }) => ended));
    await Promise.race([allEnded(), setTimeout(this.#options.drainMs ?? 0, undefined, { ref: false })]);
    await this.#polling.stop();
    for (const { controller } of this.#held) controller.abort(new LeaseLost());
    await allEnded();
  }

  async #poll(): Promise<void> {
    await this.#renew();
    const { db, owner, kind, otherKinds, concurrency } = this.#options;
    const count = concurrency - this.#held.size;
    if (count <= 0 || this.#draining) return;
    for (const lease of await claimJobs(db, { owner, kind, otherKinds, count, leaseMs: this.#leaseMs })) {
      const controller = new AbortController();
      const ended = this.#attemptInTrace(lease, controller).finally(() => {
        this.#held.delete(held);
        this.wake();
      });
      const held = { lease, controller, renewedAt: Date.now(), ended };
      this.#held.add(held);
    }
  }

  async #renew(): Promise<void> {
    const due = [...this.#held].filter(({ renewedAt }) => Date.now() - renewedAt >= this.#leaseMs / 10);
    if (due.length === 0) return;
    for (const held of due) held.renewedAt = Date.now();
    const lost = await renewLeases(
      this.#options.db,
      due.map(({ lease }) => lease),
      this.#leaseMs,
    );
    for (const { lease, controller } of due) if (lost.includes(lease)) controller.abort(new LeaseLost());
  }

  async #attemptInTrace(lease: Lease, controller: AbortController): Promise<void> {
    // If the database is down, the attempt meets that too, and deals with it.
    const trace = await this.#options.traceOf?.(lease.id).catch(() => undefined);
    await inTrace(trace, () => observeJob(this.#options, lease, () => this.#attempt(lease, controller)));
  }

  /** Resolves with what went wrong, once that has been dealt with. */
  async #attempt(lease: Lease, controller: AbortController): Promise<unknown> {
    const { db, log, retryMs = 500 } = this.#options;
    const { signal } = controller;
    const commit: LeasedJob['commit'] = (write) =>
      inTurn(db, this.#options.turn ?? lease.id, async (trx) => {
        signal.throwIfAborted();
        await renewLease(trx, lease, this.#leaseMs);
        return write(trx);
      });
    const end = async (problem?: Problem): Promise<void> => {
      const counts = await commit(async (trx) => {
        if (problem) await this.#options.giveUp?.(trx, lease.id, problem);
        await endJob(trx, lease.id, problem ? 'failed' : 'done', problem);
        return readCounts(trx, this.#options, lease.id);
      });
      countDocuments(this.#options, counts);
    };
    const settle = async (error: unknown): Promise<void> => {
      if (signal.aborted || error instanceof LeaseLost) return releaseLease(db, lease);
      const isOutage = hasCode(error, 'unavailable');
      log[isOutage ? 'warn' : 'error'](
        { err: error, job_id: lease.id, attempt: lease.attempts },
        'A job failed',
      );
      const problem = toProblem(error);
      if (lease.attempts < MAX_ATTEMPTS) {
        return releaseLease(db, lease, { error: problem, pauseMs: retryMs * 2 ** (lease.attempts - 1) });
      }
      return end(problem);
    };
    try {
      if (lease.attempts > MAX_ATTEMPTS) {
        throw new ShirabeError(
          'internal',
          `The service died ${MAX_ATTEMPTS} times during this job. Check its log and memory.`,
        );
      }
      const result = await this.#options.run({ id: lease.id, payload: lease.payload, signal, commit });
      if (result !== 'ended') await end();
      return undefined;
    } catch (error) {
      await settle(error).catch((err: unknown) => {
        log.warn({ err, job_id: lease.id }, 'A job could not be put back; its lease will lapse');
      });
      return error instanceof LeaseLost ? undefined : error;
    } finally {
      controller.abort(new LeaseLost());
    }
  }
}
