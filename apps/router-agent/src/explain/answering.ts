import type { ExplainRequest, SearchRanks, Tuning } from '@shirabe/contracts';
import type { Query, Result } from '../state/answer-state.ts';
import type { Finding } from './ingestion.ts';
import type { Search, Trial } from './trial.ts';

// Nothing here decides as the graph does. It only reads how far the document's passages came.

export interface Target {
  collection: string;
  passages: ReadonlySet<number>;
  passesFilter: boolean;
}

function rankOf({ passages }: Target, stage: { passage_id: number }[] = []): number | null {
  return stage.findIndex(({ passage_id }) => passages.has(passage_id)) + 1 || null;
}

function searchesOf(trial: Trial, target: Target): Search[] {
  return trial.searches.filter(({ collection }) => collection === target.collection);
}

export function ranksIn(trial: Trial, target: Target): SearchRanks[] {
  return searchesOf(trial, target).map(({ query, stages, matches }) => ({
    query,
    keywords: rankOf(target, stages?.keywords),
    vectors: rankOf(target, stages?.vectors),
    fused: rankOf(target, stages?.fused),
    reranked: stages?.reranked && rankOf(target, stages.reranked),
    evidence: matches.find(({ passage }) => target.passages.has(passage.id))?.evidence ?? null,
  }));
}

function keptBy({ results = [] }: Query): Result['matches'] {
  return results.flatMap(({ matches }) => matches);
}

function lostInRouting({ transcript, updates }: Trial, target: Target, asked: ExplainRequest): Finding {
  const { collection } = target;
  const { route, degraded } = transcript.outcome;
  const finding = (cause: string, detail: string, remedy: string): Finding => ({
    verdict: 'routing',
    cause,
    detail,
    remedy,
  });
  if (asked.collections && !asked.collections.includes(collection))
    return finding(
      'not_offered',
      `The request's collections leave out ${collection}.`,
      'Name it too, or name none.',
    );
  if (updates.some(({ topic }) => topic && topic !== 'documents'))
    return finding(
      'small_talk',
      `Nothing was searched. ${route.reason}`,
      'Name the subject in the question.',
    );
  const outages = degraded.filter(({ code }) => code === 'unavailable').map(({ detail }) => detail);
  if (updates.some(({ queries }) => queries?.some(({ collections }) => collections?.includes(collection))))
    return finding(
      'unreached',
      [`${collection} was chosen, but did not reply.`, ...outages].join(' '),
      'Check its RAG service, and ask again.',
    );
  return finding(
    'not_chosen',
    `${collection} was not searched. ${route.reason}`,
    `Say what ${collection} holds in its description, name it in the request's collections, or raise tuning.routing.margin.`,
  );
}

function lostInSearch(trial: Trial, target: Target, kept: ReadonlySet<number>, tuning: Tuning): Finding {
  const most = tuning.answer.passages;
  const isRepeat = searchesOf(trial, target).some(({ matches }) => {
    const at = matches.findIndex(({ passage }) => target.passages.has(passage.id));
    return at >= 0 && matches.slice(0, at).filter(({ passage }) => kept.has(passage.id)).length < most;
  });
  if (isRepeat)
    return {
      verdict: 'retrieval',
      cause: 'near_duplicate',
      detail: 'It was found, and dropped for saying nothing that a higher passage does not.',
      remedy:
        'If the other is an old copy, remove it. Otherwise, tell the two apart by their titles, or with a filter.',
    };

  const ranks = ranksIn(trial, target);
  const demoted = ranks.find(
    ({ fused, reranked }) => reranked !== undefined && fused !== null && fused <= most,
  );
  if (demoted)
    return {
      verdict: 'reranking',
      cause: 'demoted',
      detail: `The reranker moved it from rank ${String(demoted.fused)} to ${String(demoted.reranked ?? 'none')}, and only the first ${most} go on.`,
      remedy: 'Compare "shirabe eval" with and without the reranker, or raise tuning.answer.passages.',
    };

  const best = Math.min(...ranks.map(({ fused, reranked }) => reranked ?? fused ?? Infinity));
  const remedy = "Ask in the document's own words, or put the askers' words in its title or headings.";
  if (best === Infinity)
    return {
      verdict: 'retrieval',
      cause: 'not_retrieved',
      detail: 'Neither keywords nor vectors put it among the candidates.',
      remedy: `${remedy} Across languages, use a multilingual embedding model.`,
    };
  return {
    verdict: 'retrieval',
    cause: 'outranked',
    detail: `Its best passage came at rank ${best}, and only the first ${most} go on.`,
    remedy: `${remedy} Or raise tuning.answer.passages; if one of its two ranks is much better, shift tuning.retrieval.vector_weight that way.`,
  };
}

/** `queries` are those that kept one of its passages. */
function lostInAssessing(queries: Query[], chosen: number[], target: Target, tuning: Tuning): Finding {
  const matches = queries.flatMap(keptBy);
  const evidence = Math.max(
    ...matches.filter(({ id }) => target.passages.has(id)).map((one) => one.evidence),
  );
  const threshold = tuning.collections[target.collection]?.answer_at ?? tuning.evidence.answer_at;
  const found = `It was found, with evidence ${evidence.toFixed(2)}`;
  const reword = "Ask in the document's own words";
  if (!queries.some(({ answerable }) => answerable))
    return {
      verdict: 'evidence',
      cause: 'below_threshold',
      detail: `${found}, and the leading passages did not reach the threshold of ${threshold}.`,
      remedy: `${reword}, or lower tuning.collections.${target.collection}.answer_at and see with "shirabe eval" what that costs in abstentions.`,
    };

  const weakest = Math.min(...matches.filter(({ id }) => chosen.includes(id)).map((one) => one.evidence));
  if (chosen.length >= tuning.answer.passages && evidence >= Math.min(weakest, threshold))
    return {
      verdict: 'token_budget',
      cause: 'passage_limit',
      detail: `${found}, but others filled the ${chosen.length} places that an answer has.`,
      remedy: 'Ask one thing at a time, or raise tuning.answer.passages.',
    };
  return {
    verdict: 'evidence',
    cause: 'outweighed',
    detail: `${found}, which was too little beside the passages that answered.`,
    remedy: `${reword}. If the documents that won are outdated, remove them.`,
  };
}

/** `place` is where it stood among the passages that the answer could use. */
function lostInWriting({ shown, updates, transcript }: Trial, place: number): Finding {
  const wasQuoted = updates.some(({ quotesOnly }) => quotesOnly);
  if (!wasQuoted && shown !== undefined && place > shown)
    return {
      verdict: 'token_budget',
      cause: 'prompt_full',
      detail: `It was passage ${place} of those chosen, and only ${shown} fitted the chat model's prompt.`,
      remedy: 'Raise chat.max_input_tokens, if the model can take more.',
    };
  const ending = transcript.hasAnswer() ? 'the answer cites others' : 'no sentence passed as an answer';
  return {
    verdict: 'answer',
    cause: wasQuoted ? 'not_quoted' : 'not_written',
    detail: `It was passage ${place} of those chosen, but ${ending}.`,
    remedy: wasQuoted
      ? 'Ask more exactly. Quoting needs a sentence that shares the words of the question; a chat model (SHIRABE_MODEL) does not.'
      : 'Ask more exactly, or try a stronger chat model. The steps show whether the grader dropped a sentence.',
  };
}

/** The step after the furthest that any of the document's passages reached, in any of the graph's tries. */
export function lostInAnswering(
  trial: Trial,
  target: Target,
  asked: ExplainRequest,
  tuning: Tuning,
): Finding {
  const isIts = ({ id }: { id: number }) => target.passages.has(id);
  const returned = searchesOf(trial, target).flatMap(({ matches }) => matches.map(({ passage }) => passage));
  if (returned.some((passage) => isIts(passage) && trial.transcript.cites(passage)))
    return {
      verdict: 'cited',
      cause: 'cited',
      detail: 'It was found, and the answer cites it.',
      remedy: asked.phrase
        ? 'None is needed.'
        : 'None is needed. If the answer cites the wrong part of it, give a phrase from the right one.',
    };

  const chosen = trial.updates.findLast(({ passages }) => passages)?.passages ?? [];
  if (chosen.some(isIts)) return lostInWriting(trial, chosen.findIndex(isIts) + 1);

  const queries = trial.updates.flatMap((update) => update.queries ?? []);
  const keeping = queries.filter((query) => keptBy(query).some(isIts));
  if (keeping.length > 0)
    return lostInAssessing(
      keeping,
      chosen.map(({ id }) => id),
      target,
      tuning,
    );

  if (!target.passesFilter)
    return {
      verdict: 'retrieval',
      cause: 'filtered',
      detail: "The request's filter leaves it out.",
      remedy: "Loosen the filter, or correct the document's metadata, source or date.",
    };
  if (searchesOf(trial, target).length === 0) return lostInRouting(trial, target, asked);
  return lostInSearch(trial, target, new Set(queries.flatMap(keptBy).map(({ id }) => id)), tuning);
}
