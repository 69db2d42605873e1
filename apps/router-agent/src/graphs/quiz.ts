import { END, START, StateGraph } from '@langchain/langgraph';
import { QuizInput } from '@shirabe/contracts';
import { compose } from '../nodes/quiz/compose.ts';
import { deliver, refuse } from '../nodes/quiz/deliver.ts';
import { gather } from '../nodes/quiz/gather.ts';
import { review } from '../nodes/quiz/review.ts';
import { QuizState } from '../state/quiz-state.ts';
import { Context, step, type AgentGraph } from './graph.ts';

function wire(): ReturnType<AgentGraph['wire']> {
  return new StateGraph(QuizState, Context)
    .addNode(...step('gather', gather))
    .addNode(...step('compose', compose))
    .addNode(...step('review', review))
    .addNode(...step('deliver', deliver))
    .addNode(...step('refuse', refuse))
    .addEdge(START, 'gather')
    .addConditionalEdges('gather', ({ goodFor }) => (goodFor === null ? 'compose' : 'refuse'), [
      'compose',
      'refuse',
    ])
    .addEdge('compose', 'review')
    .addConditionalEdges('review', ({ mayTryAgain }) => (mayTryAgain ? 'compose' : 'deliver'), [
      'compose',
      'deliver',
    ])
    .addConditionalEdges('deliver', ({ goodFor }) => (goodFor === null ? END : 'refuse'), ['refuse', END])
    .addEdge('refuse', END);
}

function subjectOf({ topic, document }: QuizInput): string {
  if (typeof document === 'object') return `${document.collection}/${document.document_id}`;
  return topic ?? document ?? 'pasted notes';
}

export const quizGraph: AgentGraph<QuizInput> = {
  name: 'quiz',
  description: 'Makes a four-choice quiz from pasted notes, a document or a topic.',
  input: QuizInput,
  needsChat: false,
  recursionLimit: 20,
  question: (input) => `A quiz on ${subjectOf(input)}`,
  start: (input) => ({ input }),
  wire,
};
