import { parseOrRefuse, ROUTER_ADDRESS, ShirabeError, type ConfigFile } from '@shirabe/contracts';
import { findCollections, liveRelease, type Database } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { AgentGraph } from '../graphs/graph.ts';
import type { Router } from '../router.ts';
import { AGENT_JOB, hasRun, RUN_JOB, type Brief } from './store.ts';

// What is checked before a run starts, whether from a question or from a checkpoint.

/** A run that is already there is let through: its first start lost only its reply. */
async function refuseIfBehind(db: Database, id: string, most: number): Promise<void> {
  const { waiting } = await db
    .selectFrom('jobs')
    .select((eb) => eb.fn.countAll<number>().as('waiting'))
    .where('owner', '=', ROUTER_ADDRESS)
    .where('kind', 'in', [RUN_JOB, AGENT_JOB])
    .where('status', '=', 'queued')
    .executeTakeFirstOrThrow();
  if (waiting < most || (await hasRun(db, id))) return;
  throw new ShirabeError(
    'overloaded',
    `${waiting} questions are waiting. Try again shortly; if it lasts, add router replicas or raise overload.waiting_runs.`,
  );
}

export function deadlineFrom({ answer }: ConfigFile): number {
  return Date.now() + Math.ceil(answer.deadline_seconds * 1000);
}

export function requireChat({ chat }: Router, { name, needsChat }: AgentGraph): void {
  if (needsChat && !chat)
    throw new ShirabeError('needs_chat_model', `The ${name} agent needs a chat model. Set SHIRABE_MODEL.`);
}

export function checkInput(router: Router, graph: AgentGraph, given: unknown): unknown {
  const input = parseOrRefuse(graph.input, given, 'input');
  requireChat(router, graph);
  return input;
}

export async function admit(
  { db, settings }: Router,
  runId: string,
  asked: Pick<Brief, 'request' | 'agent' | 'forkedFrom'>,
  { caller, trace }: Call,
): Promise<Brief> {
  if (asked.request.collections) await findCollections(db, caller, asked.request.collections);
  await refuseIfBehind(db, runId, settings.overload.waiting_runs);
  const release = await liveRelease(db);
  return { ...asked, caller, trace, deadline: deadlineFrom(settings), tuning: settings.tuning, release };
}
