import { batches, type Database, type LeasedJob, type Tables } from '@shirabe/database';
import { Transcript, type Basis, type Outcome } from '../services/transcript.ts';
import { insertCheckpoints, type CheckpointSink, type TaskWrites } from './checkpoints.ts';
import { saveSources } from './sources.ts';
import { isPlainQuestion, type StoredRun } from './store.ts';

/** How much quick work a crash may undo, and how late a step may show. */
const GATHER_MS = 100;
/** The same, when its caller waits for the whole answer and sees no step. */
const UNWATCHED_GATHER_MS = 2000;

interface Batch {
  events: Tables['run_events'][];
  sources: Basis[];
  checkpoints: Tables['checkpoints'][];
  writes: TaskWrites[];
  outcome?: Outcome;
}

const emptyBatch = (): Batch => ({ events: [], sources: [], checkpoints: [], writes: [] });

async function saveBatch(trx: Database, runId: string, batch: Batch): Promise<void> {
  for (const rows of batches(batch.events)) await trx.insertInto('run_events').values(rows).execute();
  if (batch.outcome)
    await trx
      .updateTable('runs')
      .set({ outcome: JSON.stringify(batch.outcome) })
      .where('id', '=', runId)
      .execute();
  await saveSources(trx, runId, batch.sources);
  await insertCheckpoints(trx, batch.checkpoints);
  for (const { save } of batch.writes) await save(trx);
}

/**
 * All that one attempt at a run writes, gathered into few commits. They are made in order and callers read only
 * the database, so a crash leaves a state that the run was really in, and loses nothing that anyone has seen.
 */
export class Journal implements CheckpointSink {
  readonly transcript: Transcript;
  #batch = emptyBatch();
  /** Once a commit fails, so do all after it: they would leave a hole. */
  #last: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #paidCalls: number;
  readonly #gatherMs: number;

  constructor(
    private readonly job: LeasedJob,
    { outcome, brief }: StoredRun,
    private readonly onSaved: () => void,
  ) {
    const isWatched =
      !isPlainQuestion(brief) || brief.request.stream === true || brief.request.background === true;
    this.#gatherMs = isWatched ? GATHER_MS : UNWATCHED_GATHER_MS;
    this.#paidCalls = outcome.usage.model_calls;
    this.transcript = new Transcript(outcome, ({ event, data }, after, sources) => {
      this.#batch.events.push({ run_id: job.id, id: after.events, event, data: JSON.stringify(data) });
      this.#batch.sources = this.#batch.sources.concat(sources);
      this.#batch.outcome = after;
      // A model's next sentence may be long in coming, while quotes come all at once.
      return this.#gather(event === 'text' && after.usage.model_calls > 0);
    });
  }

  addCheckpoint(row: Omit<Tables['checkpoints'], 'outcome'>): Promise<void> {
    const { outcome } = this.transcript;
    this.#batch.checkpoints.push({ ...row, outcome: JSON.stringify(outcome) });
    // A checkpoint holds what was written after its parent.
    this.#batch.writes = this.#batch.writes.filter(({ checkpointId }) => checkpointId !== row.parent_id);
    const isCostly = outcome.usage.model_calls > this.#paidCalls;
    this.#paidCalls = outcome.usage.model_calls;
    return this.#gather(isCostly);
  }

  addWrites(writes: TaskWrites): Promise<void> {
    this.#batch.writes.push(writes);
    return this.#gather(false);
  }

  /** Stores what has gathered, and makes a further write in the same transaction. */
  commit<Result>(write: (trx: Database) => Promise<Result>): Promise<Result> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const batch = { ...this.#batch, sources: this.#batch.sources.concat(this.transcript.takeSources()) };
    this.#batch = emptyBatch();
    const committed = this.#last.then(async () => {
      const result = await this.job.commit(async (trx) => {
        await saveBatch(trx, this.job.id, batch);
        return write(trx);
      });
      this.onSaved();
      return result;
    });
    this.#last = committed;
    return committed;
  }

  /** Waits for the commit under way, so that a run stops when its writes fail, and can't outrun them. */
  async #gather(isUrgent: boolean): Promise<void> {
    await this.#last;
    if (isUrgent) clearTimeout(this.#timer);
    else if (this.#timer) return;
    const flush = () => void this.commit(() => Promise.resolve()).catch(() => undefined);
    this.#timer = setTimeout(flush, isUrgent ? 0 : this.#gatherMs).unref();
  }
}
