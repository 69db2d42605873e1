import { Annotation } from '@langchain/langgraph';
import type { QuizInput } from '@shirabe/contracts';
import type { PassageRef } from './answer-state.ts';

/** A question that has been written and not delivered yet. */
export interface DraftQuestion {
  question: string;
  answer: string;
  wrong: string[];
  explanation: string;
  /** A place in the material. */
  source: number;
  /** Where that source says it. */
  span?: { start: number; end: number };
  /** Absent until the evaluator has seen it. */
  objections?: string[];
}

function field<Value>(initial: Value) {
  return Annotation<Value>({ reducer: (_, next) => next, default: () => initial });
}

export const QuizState = Annotation.Root({
  input: Annotation<QuizInput>(),
  /** The material, unless it is the input's notes. */
  passages: field<PassageRef[]>([]),
  /** How many questions the material is good for, once that is known to be too few. */
  goodFor: field<number | null>(null),
  attempts: field(0),
  /** Of every attempt so far, passed or not. */
  drafts: field<DraftQuestion[]>([]),
  /** To the last attempt. */
  objections: field<string[]>([]),
  mayTryAgain: field(false),
});

export type QuizState = typeof QuizState.State;
