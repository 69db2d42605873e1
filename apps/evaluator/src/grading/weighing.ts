import type { Tuning } from '@shirabe/contracts';
import { type Comparison, type Finding, passed, refused } from './finding.ts';
import { BY_WORDS, type Weights, WITH_ENTAILMENT } from './weights.ts';

export interface Standard extends Readonly<Tuning['grading']> {
  /** For an answer that is only being graded. One that is about to be sent is held to every objection. */
  isLenient?: boolean;
}

export function logOddsOf(
  { signals, entailment }: Comparison,
  weights: Weights = entailment === undefined ? BY_WORDS : WITH_ENTAILMENT,
): number {
  const inputs: Partial<Record<string, number>> = { ...signals, entailment, bias: 1 };
  return Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (inputs[name] ?? 0), 0);
}

/** The objection that keeps a claim from passing on its own, whatever its score. */
export function standingObjection(
  { objection, isEntailed }: Comparison,
  { isLenient }: Standard,
): Comparison['objection'] {
  const isOutweighed = isEntailed && objection?.isAboutWording;
  return isOutweighed || (isLenient && objection?.isLoose) ? undefined : objection;
}

/** Turns what speaks for and against a claim into a verdict. */
export function weigh(comparison: Comparison, standard: Standard, logOdds = logOddsOf(comparison)): Finding {
  const { support, excerpts, lack } = comparison;
  const { supported_at, unsure_at } = standard;
  const score = 1 / (1 + Math.exp(-logOdds));
  const objection = standingObjection(comparison, standard);
  if (!objection && support.length > 0 && score >= supported_at)
    return { ...passed(score, support), comparison };
  const text = objection?.text ?? lack;
  // Scores stay on the side of the thresholds that the verdict is on.
  if (objection && objection.kind !== 'doubt') return { ...refused(text, score * unsure_at), comparison };
  if (score < unsure_at) return { ...refused(text, score), comparison };
  return {
    ...refused(text, objection ? Math.min(score, (unsure_at + supported_at) / 2) : score),
    excerpts,
    comparison,
  };
}
