import type { RunnableConfig } from '@langchain/core/runnables';
import {
  BaseCheckpointSaver,
  WRITES_IDX_MAP,
  type Checkpoint,
  type CheckpointListOptions,
  type CheckpointMetadata,
  type CheckpointPendingWrite,
  type CheckpointTuple,
  type PendingWrite,
} from '@langchain/langgraph-checkpoint';
import { batches, type Database, type Tables } from '@shirabe/database';
import { z } from 'zod';

const Place = z.object({
  thread_id: z.string(),
  checkpoint_ns: z.string().default(''),
  checkpoint_id: z.string().optional(),
});

const Checkpointed = Place.required({ checkpoint_id: true });

export async function deleteCheckpoints(db: Database, runId: string): Promise<void> {
  await db.deleteFrom('checkpoints').where('run_id', '=', runId).execute();
  await db.deleteFrom('checkpoint_writes').where('run_id', '=', runId).execute();
  await db.deleteFrom('run_predictions').where('run_id', '=', runId).execute();
}

export async function insertCheckpoints(trx: Database, rows: Tables['checkpoints'][]): Promise<void> {
  for (const batch of batches(rows)) await trx.insertInto('checkpoints').values(batch).execute();
}

/** What one node wrote after a checkpoint. It is needed only until the next. */
export interface TaskWrites {
  checkpointId: string;
  save: (trx: Database) => Promise<void>;
}

export interface CheckpointSink {
  addCheckpoint(row: Omit<Tables['checkpoints'], 'outcome'>): Promise<void>;
  addWrites(writes: TaskWrites): Promise<void>;
}

/**
 * LangGraph's checkpoints in our own tables; its "thread" is one run. Its ready-made savers bring their own
 * schema and connection, and so could neither share our migrations nor write with the run's events, under its lease.
 */
export class RunCheckpoints extends BaseCheckpointSaver {
  constructor(
    private readonly db: Database,
    private readonly sink: CheckpointSink,
  ) {
    super();
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    const newest = await this.list(config, { limit: 1 }).next();
    return newest.done ? undefined : newest.value;
  }

  async *list(
    config: RunnableConfig,
    { limit = Infinity, before, filter = {} }: CheckpointListOptions = {},
  ): AsyncGenerator<CheckpointTuple> {
    const { thread_id, checkpoint_ns, checkpoint_id } = Place.parse(config.configurable);
    const beforeId = before && Place.shape.checkpoint_id.parse(before.configurable?.checkpoint_id);
    let query = this.db
      .selectFrom('checkpoints')
      .selectAll()
      .where('run_id', '=', thread_id)
      .where('namespace', '=', checkpoint_ns);
    if (checkpoint_id) query = query.where('id', '=', checkpoint_id);
    // A filter is applied after reading.
    if (limit < Infinity && Object.keys(filter).length === 0) query = query.limit(limit);
    if (beforeId) query = query.where('id', '<', beforeId);

    const configOf = (id: string) => ({ configurable: { thread_id, checkpoint_ns, checkpoint_id: id } });
    for (const row of await query.orderBy('id', 'desc').execute()) {
      const metadata = (await this.serde.loadsTyped('json', row.metadata)) as CheckpointMetadata &
        Record<string, unknown>;
      if (!Object.entries(filter).every(([key, value]) => metadata[key] === value)) continue;
      if (limit-- <= 0) return;
      yield {
        config: configOf(row.id),
        parentConfig: row.parent_id === null ? undefined : configOf(row.parent_id),
        checkpoint: (await this.serde.loadsTyped('json', row.checkpoint)) as Checkpoint,
        metadata,
        pendingWrites: await this.#writesOf(thread_id, checkpoint_ns, row.id),
      };
    }
  }

  async put(
    config: RunnableConfig,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
  ): Promise<RunnableConfig> {
    const { thread_id, checkpoint_ns, checkpoint_id } = Place.parse(config.configurable);
    const [[, checkpointBytes], [, metadataBytes]] = await Promise.all([
      this.serde.dumpsTyped(checkpoint),
      this.serde.dumpsTyped(metadata),
    ]);
    await this.sink.addCheckpoint({
      run_id: thread_id,
      namespace: checkpoint_ns,
      id: checkpoint.id,
      parent_id: checkpoint_id ?? null,
      checkpoint: checkpointBytes,
      metadata: metadataBytes,
    });
    return { configurable: { thread_id, checkpoint_ns, checkpoint_id: checkpoint.id } };
  }

  async putWrites(
    config: RunnableConfig,
    writes: PendingWrite[],
    task_id: string,
    task_path = '',
  ): Promise<void> {
    if (writes.length === 0) return;
    const { thread_id, checkpoint_ns, checkpoint_id } = Checkpointed.parse(config.configurable);
    const toRows = () =>
      Promise.all(
        writes.map(async ([channel, written], at) => {
          const [type, value] = await this.serde.dumpsTyped(written);
          const position = WRITES_IDX_MAP[channel] ?? at;
          return {
            run_id: thread_id,
            namespace: checkpoint_ns,
            checkpoint_id,
            task_id,
            task_path,
            position,
            channel,
            type,
            value,
          };
        }),
      );
    const save = async (trx: Database): Promise<void> => {
      await trx
        .insertInto('checkpoint_writes')
        .values(await toRows())
        .onConflict((conflict) =>
          // A task's first result stands. Errors and interrupts, which have negative positions, are replaced.
          conflict
            .columns(['run_id', 'namespace', 'checkpoint_id', 'task_id', 'position'])
            .doUpdateSet((eb) => ({ type: eb.ref('excluded.type'), value: eb.ref('excluded.value') }))
            .where('excluded.position', '<', 0),
        )
        .execute();
    };
    await this.sink.addWrites({ checkpointId: checkpoint_id, save });
  }

  deleteThread(runId: string): Promise<void> {
    return deleteCheckpoints(this.db, runId);
  }

  async #writesOf(runId: string, namespace: string, checkpointId: string): Promise<CheckpointPendingWrite[]> {
    const rows = await this.db
      .selectFrom('checkpoint_writes')
      .selectAll()
      .where('run_id', '=', runId)
      .where('namespace', '=', namespace)
      .where('checkpoint_id', '=', checkpointId)
      .orderBy('task_path')
      .orderBy('task_id')
      .orderBy('position')
      .execute();
    return Promise.all(
      rows.map(async ({ task_id, channel, type, value }): Promise<CheckpointPendingWrite> => [
        task_id,
        channel,
        await this.serde.loadsTyped(type, value),
      ]),
    );
  }
}
