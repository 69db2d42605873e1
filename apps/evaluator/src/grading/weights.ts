import type { Signals } from './signals.ts';

/** Log-odds that a sentence is supported. bench/src/grader-fit.ts finds these. */
export type Weights = Record<keyof Signals | 'bias', number> & { entailment?: number };

export const BY_WORDS: Weights = {
  bias: 0,
  together: 1.11,
  phrases: 1.94,
  fresh: -1.58,
  trend: -0.91,
  conflict: -0.47,
};

/** For a sentence that an entailment model has read. `entailment` weighs the model's own log-odds. */
export const WITH_ENTAILMENT: Weights = {
  bias: 0.34,
  together: 0.74,
  phrases: 1.43,
  fresh: -1.14,
  trend: -0.87,
  conflict: -0.1,
  entailment: 0.23,
};

/** How much risk the sentences of one answer may add up to; see `excuse`. */
export const ANSWER_RISK = 0.6;
