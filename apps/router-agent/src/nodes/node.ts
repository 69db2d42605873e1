import type { Tuning, Turn } from '@shirabe/contracts';
import type { Actions } from '../services/actions.ts';
import type { Chat } from '../services/chat.ts';
import type { Evaluator } from '../services/evaluator.ts';
import type { Library } from '../services/library.ts';
import type { Toolbox } from '../services/tools/toolbox.ts';
import type { Basis, Transcript } from '../services/transcript.ts';
import type { AnswerState } from '../state/answer-state.ts';

export interface History {
  turns: Turn[];
  /** The last question, as it was made to stand alone. */
  lastQuestion?: string;
  /** What the earlier answers were derived from. Whatever reads those answers inherits it. */
  sources: Basis[];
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
  /** The outside tools that the operator configured. Use one only through `actions`. */
  tools: Toolbox;
  actions: Actions;
}

export type Node<State = AnswerState> = (state: State, context: NodeContext) => Promise<Partial<State>>;
