import type { KeywordWeights } from '@shirabe/contracts';
import { terms } from '@shirabe/language';

/** What a passage has in common with a query. Each share is of the query's weight, from 0 to 1. */
export interface Overlap {
  /** The query's keywords that the passage holds. */
  matched: string[];
  coverage: number;
  /** The most that one sentence holds, together with the title and headings. */
  sentence: number;
  /** Of the query's neighbouring terms, the share that are neighbours in the passage too. */
  phrase: number;
}

/** Rougher than `sentences`, and many times quicker, which counts for more here. */
const SENTENCE_END = /(?<=[.!?])\s+|\n+|(?<=。)/;

export function weightOf(weights: KeywordWeights, isHeld: (keyword: string) => boolean): number {
  return weights.reduce((sum, [keyword, weight]) => (isHeld(keyword) ? sum + weight : sum), 0);
}

/** Returns what measures a passage, given as it is indexed: its title and headings on a line, then its text. */
export function overlapWith(query: string, weights: KeywordWeights): (searchText: string) => Overlap {
  const weighed = new Map(weights);
  const asked = terms(query);
  const pairs = new Map(
    asked.slice(1).map((second, at) => {
      const first = asked[at] ?? '';
      return [`${first} ${second}`, (weighed.get(first) ?? 0) + (weighed.get(second) ?? 0)];
    }),
  );
  const allPairs = pairs.values().reduce((sum, weight) => sum + weight, 0);
  const isAsked = new Set(asked);
  const total = (held: Set<string>, of: Map<string, number>) =>
    held.values().reduce((sum, key) => sum + (of.get(key) ?? 0), 0);

  return (searchText) => {
    const held = new Set<string>();
    const heldPairs = new Set<string>();
    let heading: Set<string> | undefined;
    let sentence = 0;
    for (const [at, line] of searchText.split(/\n(.*)/s, 2).entries()) {
      for (const text of at === 0 ? [line] : line.split(SENTENCE_END)) {
        const own = new Set(heading);
        terms(text).forEach((term, place, all) => {
          if (!isAsked.has(term)) return;
          own.add(term);
          held.add(term);
          heldPairs.add(`${all[place - 1] ?? ''} ${term}`);
        });
        heading ??= own;
        sentence = Math.max(sentence, total(own, weighed));
      }
    }
    return {
      matched: weights.flatMap(([keyword]) => (held.has(keyword) ? [keyword] : [])),
      coverage: total(held, weighed),
      sentence,
      phrase: allPairs > 0 ? total(heldPairs, pairs) / allPairs : 0,
    };
  };
}
