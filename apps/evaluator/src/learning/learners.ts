import { fusionLearner } from './fusion.ts';
import type { Learner } from './learner.ts';
import type { Searches } from './searches.ts';
import { thresholdLearner } from './thresholds.ts';
import { wordingLearner } from './wordings.ts';

/** Those that need no chat model. */
export function retrievalLearners(searches: Searches): Learner[] {
  return [wordingLearner(searches), fusionLearner(searches), thresholdLearner(searches)];
}
