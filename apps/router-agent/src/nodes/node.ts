import type { Source, Tuning, Turn } from '@shirabe/contracts';
import type { Chat } from '../services/chat.ts';
import type { Evaluator } from '../services/evaluator.ts';
import type { Library } from '../services/library.ts';
import type { Transcript } from '../services/transcript.ts';
import type { AnswerState, AnswerUpdate } from '../state/answer-state.ts';

export interface History {
  turns: Turn[];
  /** The last question, as it was made to stand alone. */
  lastQuestion?: string;
  /** What the earlier answers were derived from. Whatever reads those answers inherits it. */
  sources: Source[];
}

/** All that a node may use besides the state. It is made anew when a run resumes, and never checkpointed. */
export interface NodeContext {
  tuning: Tuning;
  generalKnowledge: boolean;
  history: History;
  library: Library;
  evaluator: Evaluator;
  chat: Chat;
  transcript: Transcript;
}

export type Node = (state: AnswerState, context: NodeContext) => Promise<AnswerUpdate>;
