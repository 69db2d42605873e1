import type { Coverage } from './coverage.ts';
import { trendOf } from './lexicon.ts';
import type { Objection } from './objections.ts';
import { rootOf } from './sources.ts';
import type { Word } from './words.ts';

/** What a claim's score is made of. Each runs from 0 to 1, and says nothing of a claim apart from its sources. */
export interface Signals {
  /** The share of its words that the best two sentences hold. */
  together: number;
  /** The share of its neighbouring words that stand in one sentence. */
  phrases: number;
  /** The share of its words that are in neither the sources nor the question. */
  fresh: number;
  /** It says that something goes up, or down, and the closest two sentences don't. */
  trend: number;
  /** Some of its words, or a name, seem to be at odds with the source. */
  conflict: number;
}

function trendsOf(words: readonly Word[]): Set<number> {
  return new Set(words.flatMap((word) => trendOf(word) ?? []));
}

export function signalsOf(
  { closest, context, counted, uncovered, fresh }: Coverage,
  objection: Objection | undefined,
  asked: ReadonlySet<string>,
): Signals {
  const share = (count: number): number => count / Math.max(1, counted.length);
  // An acronym or a negated opposite is covered, though no sentence has the word itself.
  const restated = new Set(
    counted.filter(({ key }) => !closest.some(({ keys }) => keys.has(key))),
  ).difference(new Set(uncovered));
  const held = closest.map(({ words }) => {
    const roots = new Set([...words, ...context].map(({ key }) => rootOf(key)));
    return new Set(counted.filter(({ key }) => roots.has(rootOf(key)))).union(restated);
  });
  const [first = restated] = held;
  const joined = counted.filter((word, at) =>
    held.some((one) => one.has(word) && one.has(counted[at + 1] ?? counted[at - 1] ?? word)),
  );
  return {
    together: share(Math.max(0, ...held.map((one) => one.union(first).size))),
    phrases: share(joined.length),
    fresh: share(fresh.filter(({ key }) => !asked.has(key)).length),
    trend: Number(!trendsOf(counted).isSubsetOf(trendsOf(closest.slice(0, 2).flatMap(({ words }) => words)))),
    conflict: Number(objection?.kind === 'conflict'),
  };
}
