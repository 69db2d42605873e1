import { halfOf, type Half } from './scoring/index.ts';
import { badSet, digest, type QuestionSet } from './sets/items.ts';

export interface Sampling {
  half?: Half;
  limit?: number;
  searchOnly?: boolean;
}

/** Files are often sorted by topic, so a limit takes those that hash lowest: a fair sample, and always the same. */
function pick<Item>(items: Item[], keyOf: (item: Item) => string, { half, limit }: Sampling): Item[] {
  return items
    .filter((item) => half === undefined || halfOf(keyOf(item)) === half)
    .map((item, at) => ({ item, at, hash: digest(keyOf(item)) }))
    .sort((a, b) => (a.hash < b.hash ? -1 : Number(a.hash > b.hash)))
    .slice(0, limit)
    .sort((a, b) => a.at - b.at)
    .map(({ item }) => item);
}

/** The part of a set that is to be run. */
export function sampleOf(set: QuestionSet, sampling: Sampling): QuestionSet {
  const { searchOnly } = sampling;
  const usable = set.queries.filter(
    ({ answerable, relevant }) => !searchOnly || (answerable && relevant.length > 0),
  );
  const queries = pick(usable, ({ question }) => question, sampling);
  // Cases about one question, or one claim, stay in the same half.
  const cases = searchOnly
    ? []
    : pick(set.cases, ({ question, answer }) => (question?.length ? question : answer), sampling);
  if (queries.length + cases.length > 0) return { ...set, queries, cases };
  throw badSet(
    searchOnly && usable.length === 0
      ? `No question of ${set.name} names a document, so search can't be scored. Leave --search-only out.`
      : `None of ${set.name} falls in that half. Leave --half out.`,
  );
}
