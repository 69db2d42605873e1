import type { KeywordWeights, Match, Tuning } from '@shirabe/contracts';
import { isIdentifier } from '@shirabe/language';
import type { Overlap } from './overlap.ts';

/** A longer question names identifiers in passing, such as in a pasted log. */
const SHORT_QUESTION_KEYWORDS = 10;

/** A passage on ERR_CONN_42 reads just like the answer to a question on ERR_CONN_99, and is not. */
function identifierOdds(weights: KeywordWeights, held: Set<string>, models: Tuning['evidence']): number {
  const asked = weights.filter(([keyword]) => isIdentifier(keyword));
  if (asked.length === 0 || weights.length > SHORT_QUESTION_KEYWORDS) return 0;
  return asked.some(([keyword]) => held.has(keyword)) ? models.same_identifier : models.other_identifier;
}

/**
 * The chance that a passage answers a query. BM25 means something only inside its collection; these signals
 * mean the same everywhere, so routing, merging and abstaining all go by this.
 */
export function weighEvidence(
  { matched, coverage }: Overlap,
  weights: KeywordWeights,
  similarity: number | null,
  models: Tuning['evidence'],
): Pick<Match, 'evidence' | 'signals' | 'matched'> {
  const held = new Set(matched);
  const model = similarity === null ? models.keywords : models.hybrid;
  const logit =
    model.bias +
    model.coverage * coverage +
    model.similarity * (similarity ?? 0) +
    model.matches * Math.log1p(matched.length) +
    identifierOdds(weights, held, models);
  return {
    evidence: 1 / (1 + Math.exp(-logit)),
    signals: { coverage, similarity },
    matched,
  };
}
