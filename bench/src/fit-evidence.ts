import type { Tuning } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import {
  chance,
  modelFor,
  oddsAlone,
  trustInStanding,
  weighEvidence,
} from '@shirabe/retrieval/search/evidence';
import { overlapWith } from '@shirabe/retrieval/search/overlap';
import { standingAmong } from '@shirabe/retrieval/search/standing';
import type { Searched } from './fit-searches.ts';
import { fitWeights, named } from './fit-weights.ts';

const NAMES = ['bias', 'alone', 'lead', 'linked', 'title', 'missing_names'] as const;
/** As in the assessor, a search is as good as the best of its first few. */
const JUDGED = 3;
/** The three kinds of search count for this much in each set, whatever their numbers. */
const WEIGHTS = { own: 1, without: 0.85, elsewhere: 0.15 };

function readOf({ query: { question }, weights, matches }: Searched) {
  const overlapOf = overlapWith(question, weights);
  return matches.map((passage) => ({
    passage,
    fused: passage.fused,
    overlap: overlapOf(passage.searchText),
    similarity: passage.similarity,
    isForeign: languageOf(passage.text) !== languageOf(question),
  }));
}

export function weighed(
  search: Searched,
  { evidence }: Tuning,
): ReturnType<typeof weighEvidence<ReturnType<typeof readOf>[number]>> {
  return weighEvidence(readOf(search), { ...search, query: search.query.question }, evidence);
}

export function isAnswered(search: Searched, tuning: Tuning): boolean {
  return weighed(search, tuning)
    .slice(0, JUDGED)
    .some(({ evidence }) => evidence >= tuning.evidence.answer_at);
}

/** A logistic regression of "the first three hold a relevant document" against "the collection has none". */
export function fitStanding(
  searches: Searched[],
  model: keyof Tuning['evidence']['standing'],
  tuning: Tuning,
): Record<string, number> | undefined {
  const usable = searches.flatMap((search) => {
    const { set, kind, query, weights, passages } = search;
    const read = readOf(search);
    const judged = read.slice(0, JUDGED).filter((one) => modelFor(one) === model);
    const isFound = judged.some(({ passage }) => query.relevant.includes(passage.document_id));
    if (judged.length === 0 || (kind === 'own' && !isFound)) return [];
    const standingOf = standingAmong(read, { query: query.question, weights });
    const trust = trustInStanding(passages);
    const signals = judged.map((one) => ({
      bias: 1,
      alone: oddsAlone(one, tuning.evidence),
      ...standingOf(one),
    }));
    return {
      set,
      kind: kind === 'own' || kind === 'elsewhere' ? kind : ('without' as const),
      rows: signals.map((one) => NAMES.map((name) => trust * one[name])),
      offsets: signals.map(({ alone }) => (1 - trust) * alone),
    };
  });
  // Another set's questions reach every model, and alone they say nothing.
  const sets = new Set(usable.filter(({ kind }) => kind === 'own').map(({ set }) => set));
  const groups = Map.groupBy(
    usable.filter(({ set }) => sets.has(set)),
    ({ set, kind }) => `${set} ${kind}`,
  );
  const examples = [...groups.values()].flatMap((group) =>
    group.map((one) => ({ ...one, weight: WEIGHTS[one.kind] / group.length })),
  );
  if (examples.length === 0) return undefined;

  const slopes = (scores: number[], { offsets, kind }: (typeof examples)[number]) => {
    const odds = scores.map((score, at) => score + (offsets[at] ?? 0));
    const best = odds.indexOf(Math.max(...odds));
    return odds.map((one, at) => (at === best ? chance(one) - Number(kind === 'own') : 0));
  };
  return named(NAMES, fitWeights(examples, slopes, 3e-4));
}
