import type { Prediction } from '@shirabe/contracts';
import { uniq } from 'es-toolkit';
import type { Rated } from '../learning/learner.ts';
import { corrected } from './corrections.ts';

export const ROUTER = 'router';
const WRITER = 'writer';

/** A model call of a rated run, with what it should have given. */
export interface Case extends Prediction {
  run_id: string;
  /** Near-duplicate questions share it. */
  group: number;
  /** The signature's context fields. They are for trials, and enter nothing that is learned. */
  context: Record<string, unknown>;
  expected: unknown;
  /** Whether `expected` is a whole output that may be shown as a model one. */
  exemplary: boolean;
}

export interface Recorded extends Prediction {
  /** The run was graded well, and this output stood as it was written. */
  sound: boolean;
}

function verdictOn(call: Recorded, rated: Rated): Pick<Case, 'expected' | 'exemplary'> | undefined {
  const { name } = call.signature;
  const { rating, right, agent, correction } = rated;
  if (name === ROUTER) {
    // A good answer doesn't show that the model chose well: the search may have been widened.
    const collections = uniq(right.map(({ collection }) => collection));
    return collections.length > 0 ? { expected: { collections }, exemplary: true } : undefined;
  }
  if (rating === 'up') return call.sound ? { expected: call.output, exemplary: true } : undefined;
  const writesReply = (agent === 'answer' ? [WRITER] : [agent, `agent_${agent}`]).includes(name);
  return writesReply && correction?.trim() ? corrected(call, correction.trim()) : undefined;
}

/** A bad rating alone doesn't say which call was wrong or what was right, so it makes no case. */
export function casesOf(rated: Rated, calls: Recorded[]): Omit<Case, 'context'>[] {
  return calls.flatMap((call) => {
    const { signature, input, output } = call;
    const verdict = verdictOn(call, rated);
    return verdict
      ? [{ run_id: rated.run_id, group: rated.group, signature, input, output, ...verdict }]
      : [];
  });
}
