import { MemorySaver, START, type Checkpoint as Snapshot } from '@langchain/langgraph';
import {
  ShirabeError,
  type Caller,
  type Checkpoint,
  type CheckpointSummary,
  type PageQuery,
  type ThreadHistory,
} from '@shirabe/contracts';
import { toPage, type Database, type Tables } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { nextNodes } from '../runs/graphs.ts';
import { isWithdrawn, restsOnWithdrawn } from '../runs/withdrawal.ts';
import { readPlace } from './cursors.ts';
import { findThread } from './threads.ts';
import { turnsOf } from './turns.ts';

const { serde } = new MemorySaver();

export interface FoundCheckpoint {
  row: Tables['checkpoints'];
  snapshot: Snapshot;
}

/** A run's first checkpoint holds only its input, which the next has as state, so it is left out. */
function checkpointsOf(db: Database, { subject }: Caller, threadId: string) {
  return turnsOf(db, subject, threadId)
    .innerJoin('checkpoints', 'checkpoints.run_id', 'runs.id')
    .selectAll('checkpoints')
    .where('namespace', '=', '')
    .where('parent_id', 'is not', null);
}

async function open(row: Tables['checkpoints']): Promise<FoundCheckpoint> {
  return { row, snapshot: (await serde.loadsTyped('json', row.checkpoint)) as Snapshot };
}

/** Oldest first. The caller checks whose run it is. */
export async function checkpointsOfRun(db: Database, runId: string): Promise<FoundCheckpoint[]> {
  const rows = await db
    .selectFrom('checkpoints')
    .selectAll()
    .where('run_id', '=', runId)
    .where('namespace', '=', '')
    .where('parent_id', 'is not', null)
    .orderBy('id')
    .execute();
  return Promise.all(rows.map(open));
}

export function summaryOf({ row, snapshot }: FoundCheckpoint): CheckpointSummary {
  const [latest] = Object.entries(snapshot.versions_seen)
    .filter(([node]) => !node.startsWith('__'))
    // The node that a changed fork starts after has seen nothing.
    .map(([node, seen]) => ({ node, version: Math.max(0, ...Object.values(seen).map(Number)) }))
    .sort((a, b) => b.version - a.version);
  return {
    checkpoint_id: row.id,
    run_id: row.run_id,
    node: latest?.node ?? START,
    next: nextNodes(snapshot),
    created_at: snapshot.ts,
  };
}

export function valuesOf({ channel_values }: Snapshot): Record<string, unknown> {
  return Object.fromEntries(Object.entries(channel_values).filter(([channel]) => !/^__|:/.test(channel)));
}

export async function threadHistory(
  db: Database,
  caller: Caller,
  threadId: string,
  { cursor, limit }: PageQuery,
): Promise<ThreadHistory> {
  await findThread(db, caller, threadId);
  const { turn, checkpointId } = readPlace(cursor);
  const rows = await checkpointsOf(db, caller, threadId)
    .select('turn')
    .where((eb) => eb(eb.refTuple('turn', 'checkpoints.id'), '<', eb.tuple(turn, checkpointId)))
    .orderBy('turn', 'desc')
    .orderBy('checkpoints.id', 'desc')
    .limit(limit + 1)
    .execute();
  const { items, next_cursor } = toPage(rows, limit, (row) => `${row.turn} ${row.id}`);
  return { checkpoints: (await Promise.all(items.map(open))).map(summaryOf), next_cursor };
}

/** One of the caller's checkpoints, if all that its run drew on is still theirs to read. */
export async function findCheckpoint(
  router: Router,
  threadId: string,
  id: string,
  call: Call,
): Promise<FoundCheckpoint> {
  await findThread(router.db, call.caller, threadId);
  const row = await checkpointsOf(router.db, call.caller, threadId)
    .where('checkpoints.id', '=', id)
    .executeTakeFirst();
  if (!row) {
    throw new ShirabeError(
      'not_found',
      `This thread has no checkpoint "${id}". Its history lists those that have not been pruned or erased.`,
    );
  }
  if (await isWithdrawn(router, row.run_id, call)) throw restsOnWithdrawn(row.run_id, 'Ask again instead.');
  return open(row);
}

export async function inspectCheckpoint(
  router: Router,
  threadId: string,
  id: string,
  call: Call,
): Promise<Checkpoint> {
  const found = await findCheckpoint(router, threadId, id, call);
  return { ...summaryOf(found), values: valuesOf(found.snapshot) };
}
