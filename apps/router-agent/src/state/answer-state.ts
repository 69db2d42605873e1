import { Annotation, type BaseChannel, type OverwriteValue } from '@langchain/langgraph';
import type { KeywordWeights, Verdict } from '@shirabe/contracts';

/** One thing to look up. A question that asks two things has two. */
export interface Query {
  text: string;
  /** Words that help to find passages but do not count as evidence. */
  added?: string;
  /** Asks `route` for the less likely collections too. */
  widened?: boolean;
  /** Set by `route`. */
  collections?: string[];
  /** Set by `retrieve`: one list for each collection. */
  results?: Result[];
  /** Set by `assess`. */
  answerable?: boolean;
}

/** A passage by reference: checkpoints hold no passage text. */
export interface PassageRef {
  id: number;
  service: string;
}

export interface Result {
  collection: string;
  weights: KeywordWeights;
  matches: (PassageRef & { evidence: number; alone?: number; matched: string[] })[];
}

/** A sentence that has been written or picked, and not sent yet. */
export interface DraftSentence {
  text: string;
  /** What goes between it and the sentence before. */
  gap: string;
  /** Places in `passages`. */
  cites: number[];
  /** For a quote, where it stands in the cited passage. */
  span?: { start: number; end: number };
  /** Absent until the evaluator has seen it. */
  verdict?: Verdict & { relevant: boolean };
}

export function field<Value>(initial: Value): BaseChannel<Value, Value | OverwriteValue<Value>> {
  return Annotation<Value>({ reducer: (_, next) => next, default: () => initial });
}

export const AnswerState = Annotation.Root({
  /** As it stands alone, and with its spelling corrected once a rewrite has done so. */
  question: Annotation<string>(),
  /** The keywords that a follow-up took over from the turn before. */
  carried: field<string[]>([]),
  queries: field<Query[]>([]),
  /** `documents` unless the question is small talk. */
  topic: field<'documents' | 'greeting' | 'conversation'>('documents'),
  rewrites: field(0),
  canRewrite: field(true),
  rephrased: field(false),
  /** What the answer may rest on, best first. */
  passages: field<PassageRef[]>([]),
  mayUseGeneralKnowledge: field(false),
  /** Set once the chat model is out of attempts, or can't be used. */
  quotesOnly: field(false),
  drafts: field(0),
  draft: field<DraftSentence[]>([]),
  objections: field<string[]>([]),
  /** What `generate` and `grade` have made of the passages so far. */
  result: field<'open' | 'answered' | 'unanswered'>('open'),
});

export type AnswerState = typeof AnswerState.State;
export type AnswerUpdate = Partial<AnswerState>;
