import { Annotation, isGraphInterrupt, type BaseCheckpointSaver, type Pregel } from '@langchain/langgraph';
import type { z } from 'zod';
import type { Node, NodeContext } from '../nodes/node.ts';
import { observed } from '../nodes/observed.ts';

export const Context = Annotation.Root({ run: Annotation<NodeContext>() });

type Action<State> = (state: State, runtime: { context?: typeof Context.State }) => Promise<Partial<State>>;

/** The arguments of `addNode` for one of our nodes. */
export function step<Name extends string, State extends object>(
  name: Name,
  node: Node<State>,
): readonly [Name, Action<State>] {
  const action: Action<State> = async (state, { context }) => {
    if (!context) throw new Error('A graph needs a run as its context.');
    // A pause is thrown, and shouldn't show in a trace as a failure.
    const pauses: Error[] = [];
    const update = await observed<State>(name, (...given) =>
      node(...given).catch((error: unknown) => {
        if (!isGraphInterrupt(error)) throw error;
        pauses.push(error);
        return {};
      }),
    )(state, context.run);
    if (pauses[0]) throw pauses[0];
    return update;
  };
  return [name, action];
}

/** A graph that a run can carry out, under an agent's name. */
export interface AgentGraph<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  needsChat: boolean;
  /** Above the longest path: the graph's own bounds are what end its loops. */
  recursionLimit: number;
  /** What was asked, as the thread shows it. */
  question(input: Input): string;
  /** The state that it starts from. */
  start(input: Input): Record<string, unknown>;
  wire(): { compile(options?: { checkpointer?: BaseCheckpointSaver; name: string }): unknown };
}

export type CompiledGraph = Pregel<
  Record<string, never>,
  Record<string, never>,
  typeof Context.State,
  object | null,
  object
>;

export function compile(graph: AgentGraph, checkpointer?: BaseCheckpointSaver): CompiledGraph {
  // Each graph has a type of its own, made of its state and its nodes' names.
  return graph.wire().compile({ checkpointer, name: graph.name }) as CompiledGraph;
}
