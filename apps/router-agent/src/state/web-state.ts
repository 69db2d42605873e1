import { Annotation } from '@langchain/langgraph';
import type { WebPage } from '../services/tools/web-search.ts';
import { AnswerState, field } from './answer-state.ts';

/** The answer graph's state, with what its last resort adds. */
export const WebState = Annotation.Root({
  ...AnswerState.spec,
  pages: field<WebPage[]>([]),
});

export type WebState = typeof WebState.State;
