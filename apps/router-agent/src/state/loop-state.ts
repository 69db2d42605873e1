import { Annotation } from '@langchain/langgraph';
import type { WebPage } from '../services/tools/web-search.ts';
import { field, type DraftSentence, type PassageRef } from './answer-state.ts';

/** Something that can be cited, with the query that found it. A document's passage is there only by reference. */
export type Found = (PassageRef | { page: WebPage }) & { query: string; evidence: number };

export interface Choice {
  action: string;
  input: unknown;
}

/** `field` counts the output's texts. A sentence that `needsSupport` goes out only with it. */
export type LoopSentence = DraftSentence & { field: number; needsSupport: boolean };

/** An output whose prose has been taken out, to be checked. */
export interface Draft {
  output: Record<string, unknown> | null;
  sentences: LoopSentence[];
}

export interface Step extends Choice {
  /** The run's count of steps when it was taken. */
  number: number;
  /** Absent for a built-in specialist, whose result may quote passages, and so is kept with the run instead. */
  result?: string;
  /** A member's, which stand in for a reply that can't be written. */
  sentences?: LoopSentence[];
}

/** One agent at work. */
export interface Frame {
  agent: string;
  input: Record<string, unknown>;
  /** The step in which it was handed its work. */
  number: number;
  steps: Step[];
  draft: Draft | null;
  drafts: number;
  objections: string[];
}

export const LoopState = Annotation.Root({
  /** The run's agent, then each member that work was handed down to. One line of checkpoints thus holds them all. */
  frames: field<Frame[]>([]),
  /** Shared by all the agents, so that a number cites the same thing for each. */
  passages: field<Found[]>([]),
  stepCount: field(0),
  /** Null once the agent is done with its steps. */
  next: field<Choice | null>(null),
  /** Tools whose use the run's owner rejected, or whose outcome stayed unknown. They are not offered again. */
  rejected: field<string[]>([]),
  limit: field<'steps' | 'tokens' | null>(null),
});

export type LoopState = typeof LoopState.State;
export type LoopUpdate = Partial<LoopState>;

export function newFrame(agent: string, input: unknown, number: number): Frame {
  return { agent, input: input as Frame['input'], number, steps: [], draft: null, drafts: 0, objections: [] };
}

export function frameOf({ frames }: Pick<LoopState, 'frames'>): Frame {
  const frame = frames.at(-1);
  if (!frame) throw new Error('No agent is at work.');
  return frame;
}

export function withFrame(
  state: Pick<LoopState, 'frames'>,
  changes: Partial<Frame>,
): Pick<LoopState, 'frames'> {
  return { frames: state.frames.with(-1, { ...frameOf(state), ...changes }) };
}

export function withStep(state: Pick<LoopState, 'frames'>, step: Step): Pick<LoopState, 'frames'> {
  return withFrame(state, { steps: [...frameOf(state).steps, step] });
}

/** The step that `decide` chose. */
export function chosenStep({ next, stepCount }: LoopState): Step {
  if (!next) throw new Error('No step was chosen.');
  return { ...next, number: stepCount };
}
