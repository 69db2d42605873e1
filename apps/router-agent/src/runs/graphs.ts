import { isInterrupted, type BaseCheckpointSaver, type Checkpoint } from '@langchain/langgraph';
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

/** LangGraph wakes a node through a channel of this name. */
const TRIGGER = 'branch:to:';

export function nextNodes({ channel_values }: Checkpoint): string[] {
  const triggers = Object.keys(channel_values).filter((channel) => channel.startsWith(TRIGGER));
  return triggers.map((channel) => channel.slice(TRIGGER.length));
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
  const wired = runnable(graph, checkpointer);
  // LangGraph would take that for the graph's end.
  const gone = started && nextNodes(started.checkpoint).find((node) => !(node in wired.nodes));
  if (gone) {
    throw new ShirabeError(
      'conflict',
      `The ${agent} agent no longer has the step "${gone}" that this run was to go on with. Check its tools and members in the config file, and start a new run.`,
    );
  }
  const state = await wired.invoke(started ? null : graph.start(inputOf(brief)), {
    configurable,
    context: { run },
    signal,
    recursionLimit: graph.recursionLimit,
    durability: 'sync',
  });
  return isInterrupted(state) ? 'paused' : 'ended';
}
