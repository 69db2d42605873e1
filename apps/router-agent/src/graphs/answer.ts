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
import { answerFromWeb, searchWeb } from '../nodes/search-web.ts';
import type { AnswerState } from '../state/answer-state.ts';
import { WebState } from '../state/web-state.ts';
import { Context, step, type AgentGraph } from './graph.ts';

function afterRoute({ topic }: AnswerState): 'retrieve' | 'direct' {
  return topic === 'documents' ? 'retrieve' : 'direct';
}

/** Where a question goes that the documents don't answer. */
type LastResort = 'search_web' | 'abstain';

function afterAssess(
  state: AnswerState,
  lastResort: LastResort,
): 'generate' | 'rewrite' | 'direct' | LastResort {
  if (state.canRewrite && state.queries.some(({ answerable }) => !answerable)) return 'rewrite';
  if (state.passages.length > 0) return 'generate';
  return state.mayUseGeneralKnowledge ? 'direct' : lastResort;
}

function afterGrade({ result }: AnswerState, lastResort: LastResort): 'generate' | LastResort | typeof END {
  if (result === 'answered') return END;
  return result === 'open' ? 'generate' : lastResort;
}

function afterSearchWeb({ pages }: WebState): 'answer_from_web' | 'abstain' {
  return pages.length > 0 ? 'answer_from_web' : 'abstain';
}

function afterAnswerFromWeb({ result }: AnswerState): 'abstain' | typeof END {
  return result === 'answered' ? END : 'abstain';
}

/** The web's nodes are there even when it is off, for a run that paused in one before that. */
function wire(lastResort: LastResort) {
  return new StateGraph(WebState, Context)
    .addNode(...step('contextualize', contextualize))
    .addNode(...step('route', route))
    .addNode(...step('retrieve', retrieve))
    .addNode(...step('assess', assess))
    .addNode(...step('rewrite', rewrite))
    .addNode(...step('generate', generate))
    .addNode(...step('grade', grade))
    .addNode(...step('direct', direct))
    .addNode(...step('search_web', searchWeb))
    .addNode(...step('answer_from_web', answerFromWeb))
    .addNode(...step('abstain', abstain))
    .addEdge(START, 'contextualize')
    .addEdge('contextualize', 'route')
    .addConditionalEdges('route', afterRoute, ['retrieve', 'direct'])
    .addEdge('retrieve', 'assess')
    .addConditionalEdges('assess', (state) => afterAssess(state, lastResort), [
      'generate',
      'rewrite',
      'direct',
      'search_web',
      'abstain',
    ])
    .addEdge('rewrite', 'route')
    .addEdge('generate', 'grade')
    .addConditionalEdges('grade', (state) => afterGrade(state, lastResort), [
      'generate',
      'search_web',
      'abstain',
      END,
    ])
    .addConditionalEdges('search_web', afterSearchWeb, ['answer_from_web', 'abstain'])
    .addConditionalEdges('answer_from_web', afterAnswerFromWeb, ['abstain', END])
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
  wire: () => wire('abstain'),
};

export const answerGraphWithWeb: AgentGraph<string> = {
  ...answerGraph,
  wire: () => wire('search_web'),
};
