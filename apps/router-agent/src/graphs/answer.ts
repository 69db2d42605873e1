import { Annotation, END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph';
import { abstain } from '../nodes/abstain.ts';
import { assess } from '../nodes/assess.ts';
import { contextualize } from '../nodes/contextualize.ts';
import { direct } from '../nodes/direct.ts';
import { generate } from '../nodes/generate.ts';
import { grade } from '../nodes/grade.ts';
import type { Node, NodeContext } from '../nodes/node.ts';
import { observed } from '../nodes/observed.ts';
import { retrieve } from '../nodes/retrieve.ts';
import { rewrite } from '../nodes/rewrite.ts';
import { route } from '../nodes/route.ts';
import { AnswerState } from '../state/answer-state.ts';

const Context = Annotation.Root({ run: Annotation<NodeContext>() });

function afterRoute({ topic }: AnswerState): 'retrieve' | 'direct' {
  return topic === 'documents' ? 'retrieve' : 'direct';
}

function afterAssess(state: AnswerState): 'generate' | 'rewrite' | 'direct' | 'abstain' {
  if (state.canRewrite && state.queries.some(({ answerable }) => !answerable)) return 'rewrite';
  if (state.passages.length > 0) return 'generate';
  return state.mayUseGeneralKnowledge ? 'direct' : 'abstain';
}

function afterGrade({ result }: AnswerState): 'generate' | 'abstain' | typeof END {
  if (result === 'answered') return END;
  return result === 'open' ? 'generate' : 'abstain';
}

function step<Name extends string>(name: Name, node: Node) {
  const watched = observed(name, node);
  const action = (state: AnswerState, { context }: { context?: typeof Context.State }) => {
    if (!context) throw new Error('The answer graph needs a run as its context.');
    return watched(state, context.run);
  };
  return [name, action] as const;
}

function wire() {
  return new StateGraph(AnswerState, Context)
    .addNode(...step('contextualize', contextualize))
    .addNode(...step('route', route))
    .addNode(...step('retrieve', retrieve))
    .addNode(...step('assess', assess))
    .addNode(...step('rewrite', rewrite))
    .addNode(...step('generate', generate))
    .addNode(...step('grade', grade))
    .addNode(...step('direct', direct))
    .addNode(...step('abstain', abstain))
    .addEdge(START, 'contextualize')
    .addEdge('contextualize', 'route')
    .addConditionalEdges('route', afterRoute, ['retrieve', 'direct'])
    .addEdge('retrieve', 'assess')
    .addConditionalEdges('assess', afterAssess, ['generate', 'rewrite', 'direct', 'abstain'])
    .addEdge('rewrite', 'route')
    .addEdge('generate', 'grade')
    .addConditionalEdges('grade', afterGrade, ['generate', 'abstain', END])
    .addEdge('direct', END)
    .addEdge('abstain', END);
}

/** Above the longest path that `Tuning` allows: its own bounds are what end the two loops. */
const RECURSION_LIMIT = 50;

export type AnswerGraph = (
  runId: string,
  question: string,
  run: NodeContext,
  signal: AbortSignal,
) => Promise<void>;

/** Each run is its own line of checkpoints. One that has any carries on from the last. */
export function compileAnswerGraph(checkpointer: BaseCheckpointSaver): AnswerGraph {
  const graph = wire().compile({ checkpointer, name: 'answer' });
  return async (runId, question, run, signal) => {
    const configurable = { thread_id: runId };
    const started = await checkpointer.getTuple({ configurable });
    const options = { configurable, context: { run }, signal, recursionLimit: RECURSION_LIMIT };
    await graph.invoke(started ? null : { question }, { ...options, durability: 'sync' });
  };
}

export async function drawAnswerGraph(): Promise<string> {
  return (await wire().compile().getGraphAsync()).drawMermaid({ withStyles: false });
}
