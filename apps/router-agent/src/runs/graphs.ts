import { isInterrupted, type BaseCheckpointSaver } from '@langchain/langgraph';
import { ShirabeError } from '@shirabe/contracts';
import { compile, type AgentGraph, type CompiledGraph } from '../graphs/graph.ts';
import type { NodeContext } from '../nodes/node.ts';
import type { Router } from '../router.ts';
import type { Brief, StoredRun } from './store.ts';

export function findGraph({ graphs }: Router, name: string): AgentGraph {
  const graph = graphs.get(name);
  if (graph) return graph;
  throw new ShirabeError(
    'not_found',
    `There is no agent "${name}". There are: ${[...graphs.keys()].join(', ')}.`,
  );
}

const compiled = new WeakMap<AgentGraph, CompiledGraph>();

/** The graph, compiled once, on one run's checkpoints. */
export function runnable(graph: AgentGraph, checkpointer: BaseCheckpointSaver): CompiledGraph {
  const shared = compiled.get(graph) ?? compile(graph);
  compiled.set(graph, shared);
  return Object.assign(shared.withConfig({}), { checkpointer });
}

export function inputOf({ agent, request }: Brief): unknown {
  return agent ? agent.input : request.question;
}

/** Each run is its own line of checkpoints. One that has any carries on from the last. */
export async function runGraph(
  router: Router,
  { id, agent, brief }: StoredRun,
  checkpointer: BaseCheckpointSaver,
  run: NodeContext,
  signal: AbortSignal,
): Promise<'ended' | 'paused'> {
  const graph = findGraph(router, agent);
  const configurable = { thread_id: id };
  const started = await checkpointer.getTuple({ configurable });
  const state = await runnable(graph, checkpointer).invoke(started ? null : graph.start(inputOf(brief)), {
    configurable,
    context: { run },
    signal,
    recursionLimit: graph.recursionLimit,
    durability: 'sync',
  });
  return isInterrupted(state) ? 'paused' : 'ended';
}
