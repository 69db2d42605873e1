import { END, START, StateGraph } from '@langchain/langgraph';
import { Question } from '@shirabe/contracts';
import { abstain } from '../nodes/abstain.ts';
import { assess } from '../nodes/assess.ts';
import { contextualize } from '../nodes/contextualize.ts';
import { direct } from '../nodes/direct.ts';
import { generate } from '../nodes/generate.ts';
import { grade } from '../nodes/grade.ts';
import { retrieve } from '../nodes/retrieve.ts';
import { rewrite } from '../nodes/rewrite.ts';
import { route } from '../nodes/route.ts';
import { AnswerState } from '../state/answer-state.ts';
import { compile, Context, step, type AgentGraph } from './graph.ts';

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

export const answerGraph: AgentGraph<string> = {
  name: 'answer',
  description: 'Answers a question from the documents, with citations.',
  input: Question,
  needsChat: false,
  recursionLimit: 50,
  question: (question) => question,
  start: (question) => ({ question }),
  wire,
};

export async function drawAnswerGraph(): Promise<string> {
  return (await compile(answerGraph).getGraphAsync({})).drawMermaid({ withStyles: false });
}
