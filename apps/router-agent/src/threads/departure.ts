import { START } from '@langchain/langgraph';
import { ShirabeError, type ForkValues } from '@shirabe/contracts';
import type { AgentGraph } from '../graphs/graph.ts';
import type { AnswerState } from '../state/answer-state.ts';

// What a fork keeps of its checkpoint: all that its changed values leave true, and nothing else.

export type Departure =
  /** Nothing changed, so the graph goes on from the checkpoint, after what had been sent by then. */
  | { from: 'checkpoint' }
  | { from: 'start' }
  /** As if `node` had just left this state. */
  | { from: 'node'; node: string; state: Partial<AnswerState> };

/** The answer graph makes its question stand alone before its search, so a change to the search keeps that. */
function searchAgain(after: string, state: Partial<AnswerState>, query: string | undefined): Departure {
  const { question, carried, topic, rephrased } = state;
  const queries =
    query === undefined ? (state.queries ?? []).map(({ text }) => ({ text })) : [{ text: query }];
  if (queries.length === 0) return { from: 'start' };
  if (after === START) return { from: 'node', node: START, state: { question, queries } };
  const kept = query === undefined && { carried, topic, rephrased };
  return { from: 'node', node: 'contextualize', state: { question, queries, ...kept } };
}

/** From the state that the node `after` left. `question` is the new one, if it changed. */
export function departureOf(
  graph: AgentGraph,
  after: string,
  state: Record<string, unknown>,
  { question, query, collections }: Omit<ForkValues, 'input'>,
): Departure {
  if (after !== START && (question ?? query ?? collections) === undefined) return { from: 'checkpoint' };
  if (graph.name === 'answer')
    return question === undefined
      ? searchAgain(after, state, query)
      : searchAgain(START, { question }, query);
  if (query === undefined) return { from: 'start' };
  throw new ShirabeError(
    'invalid_request',
    `values.query: the ${graph.name} agent chooses its own queries. Change question, input or collections.`,
  );
}

/** Nothing that the original read or made comes along. */
export function startsAgain(departure: Departure): boolean {
  return departure.from === 'start' || (departure.from === 'node' && departure.node === START);
}

/** An agent's input with another question in the place of its own. */
export function withQuestion(graph: AgentGraph, input: unknown, question: string): unknown {
  if (typeof input === 'string') return question;
  const asked = graph.question(input);
  const [field] = Object.entries(input ?? {}).find(([, value]) => value === asked) ?? [];
  if (field !== undefined) return { ...(input as object), [field]: question };
  throw new ShirabeError(
    'invalid_request',
    `values.question: no one field of the ${graph.name} agent's input is its question. Give values.input instead.`,
  );
}
