import type { BaseCheckpointSaver } from '@langchain/langgraph';
import { ShirabeError } from '@shirabe/contracts';
import { compile, type AgentGraph, type CompiledGraph } from '../graphs/graph.ts';
import type { NodeContext } from '../nodes/node.ts';
import type { Router } from '../router.ts';
import type { StoredRun } from './store.ts';

export function findGraph({ graphs }: Router, name: string): AgentGraph {
  const graph = graphs.get(name);
  if (graph) return graph;
  throw new ShirabeError(
    'not_found',
    `There is no agent "${name}". There are: ${[...graphs.keys()].join(', ')}.`,
  );
}

export type RunGraph = (run: StoredRun, context: NodeContext, signal: AbortSignal) => Promise<void>;

/** Each run is its own line of checkpoints. One that has any carries on from the last. */
export function runGraphs(router: Router, checkpointer: BaseCheckpointSaver): RunGraph {
  const compiled = new Map<string, CompiledGraph>();
  return async ({ id, agent, brief }, run, signal) => {
    const graph = findGraph(router, agent);
    const runnable = compiled.get(agent) ?? compile(graph, checkpointer);
    compiled.set(agent, runnable);
    const configurable = { thread_id: id };
    const started = await checkpointer.getTuple({ configurable });
    const options = { configurable, context: { run }, signal, recursionLimit: graph.recursionLimit };
    const input = brief.agent ? brief.agent.input : brief.request.question;
    await runnable.invoke(started ? null : graph.start(input), { ...options, durability: 'sync' });
  };
}
