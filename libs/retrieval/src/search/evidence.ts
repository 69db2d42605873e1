import type { KeywordWeights, Match, Tuning } from '@shirabe/contracts';
import { terms } from '@shirabe/language';

/**
 * The chance that a passage answers a query. BM25 means something only inside its collection; these signals
 * mean the same everywhere, so routing, merging and abstaining all go by this.
 */
export function weighEvidence(
  searchText: string,
  weights: KeywordWeights,
  similarity: number | null,
  models: Tuning['evidence'],
): Pick<Match, 'evidence' | 'signals' | 'matched'> {
  const held = new Set(terms(searchText));
  const matched = weights.filter(([keyword]) => held.has(keyword));
  const coverage = matched.reduce((sum, [, weight]) => sum + weight, 0);
  const model = similarity === null ? models.keywords : models.hybrid;
  const logit =
    model.bias +
    model.coverage * coverage +
    model.similarity * (similarity ?? 0) +
    model.matches * Math.log1p(matched.length);
  return {
    evidence: 1 / (1 + Math.exp(-logit)),
    signals: { coverage, similarity },
    matched: matched.map(([keyword]) => keyword),
  };
}
