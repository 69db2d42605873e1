import { setImmediate } from 'node:timers/promises';
import { fold, questionKeywords } from '@shirabe/language';

/** Of the weight of two questions' keywords, the share that near-duplicates have in common. */
const ALIKE = 2 / 3;
const BETWEEN_BREATHS = 20;

/** Equal for two questions that differ only in case, order or the words that do the asking. */
export function gistOf(question: string): string {
  return questionKeywords(question).sort().join(' ') || fold(question).toLowerCase();
}

/**
 * Numbers questions so that near-duplicates, and chains of them, share a number. Keywords weigh by their rarity
 * among the questions, or all that are asked from one template would be one.
 */
export async function groupQuestions(questions: string[]): Promise<number[]> {
  const gists = questions.map(gistOf);
  const distinct = [...new Set(gists)];
  const keywords = distinct.map((gist) => [...new Set(gist.split(' '))]);
  const holders = Map.groupBy(
    keywords.flatMap((own, at) => own.map((keyword) => ({ keyword, at }))),
    ({ keyword }) => keyword,
  );
  const weightOf = (keyword: string) => Math.log(1 + distinct.length / (holders.get(keyword)?.length ?? 1));
  const totals = keywords.map((own) => own.reduce((sum, keyword) => sum + weightOf(keyword), 0));
  const parents = distinct.map((_, at) => at);
  const rootOf = (from: number): number => {
    let at = from;
    while (parents[at] !== at) at = parents[at] ?? at;
    parents[from] = at;
    return at;
  };

  const shared = new Float64Array(distinct.length);
  for (const [one, own] of keywords.entries()) {
    if (one % BETWEEN_BREATHS === 0) await setImmediate();
    shared.fill(0);
    for (const keyword of own) {
      const weight = weightOf(keyword);
      for (const { at } of holders.get(keyword) ?? []) shared[at] = (shared[at] ?? 0) + weight;
    }
    for (let other = 0; other < one; other++) {
      const both = shared[other] ?? 0;
      if (both >= ALIKE * ((totals[one] ?? 0) + (totals[other] ?? 0) - both))
        parents[rootOf(one)] = rootOf(other);
    }
  }
  const groups = new Map(distinct.map((gist, at) => [gist, rootOf(at)]));
  return gists.map((gist) => groups.get(gist) ?? 0);
}
