import { headingTrail, messageOf, type Tuning } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import { awaitModel, type Reranker } from '@shirabe/models';
import { LOAD_WAIT_MS } from '../indexes/choice.ts';
import type { Found } from './search.ts';

function degraded(found: Found, code: string, cause: string): Found {
  const detail = `A close call was left as the search ranked it. ${cause}`;
  return { ...found, degraded: [...found.degraded, { component: 'reranker', code, detail }] };
}

/** Has a cross-encoder reorder the best few, unless the first is clearly ahead. It costs many times the search. */
export async function rerankCloseCall(
  reranker: Reranker,
  found: Found,
  { query, tuning }: { query: string; tuning: Tuning },
  signal: AbortSignal,
): Promise<Found> {
  const { passages, margin, weight } = tuning.retrieval.reranking;
  const best = found.matches.slice(0, passages);
  const [first, second] = best;
  if (!first || !second || first.fused - second.fused > margin) return found;

  await awaitModel(reranker, LOAD_WAIT_MS);
  const state = reranker.state();
  if (state.status === 'off') return found;
  if (state.status === 'loading') return degraded(found, 'loading', 'The reranking model is still loading.');
  if (state.status === 'unavailable') return degraded(found, 'unavailable', state.reason);
  const texts = best.map(
    ({ passage }) => `${headingTrail(passage.title, passage.location).join(' > ')}\n${passage.text}`,
  );
  if (![query, ...texts].every((text) => state.model.languages.includes(languageOf(text))))
    return degraded(found, 'unsupported_language', `${state.model.name} does not read its language.`);

  try {
    const logits = await reranker.score(query, texts, signal);
    const reordered = best
      .map((match, at) => ({ match, score: match.fused + weight * (logits[at] ?? 0) }))
      .sort((a, b) => b.score - a.score)
      // The places keep their scores, which stay on the scale of those that follow.
      .map(({ match }, at) => ({ ...match, fused: best[at]?.fused ?? 0 }));
    const { matches, stages } = found;
    const listed = reordered.map(({ passage, fused }) => ({ passage_id: passage.id, score: fused }));
    return {
      ...found,
      matches: [...reordered, ...matches.slice(best.length)],
      stages: stages && { ...stages, reranked: [...listed, ...stages.fused.slice(best.length)] },
    };
  } catch (error) {
    signal.throwIfAborted();
    return degraded(found, 'unavailable', messageOf(error));
  }
}
