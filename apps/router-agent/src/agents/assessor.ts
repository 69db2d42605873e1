import type { KeywordWeights, Match, Tuning } from '@shirabe/contracts';
import { keywords } from '@shirabe/language';

interface Weighed {
  id: number;
  evidence: number;
  alone?: number;
  matched: string[];
}

interface Ranking<M extends Weighed> {
  collection: string;
  weights: KeywordWeights;
  matches: M[];
}

export interface Assessment<M extends Weighed> {
  answerable: boolean;
  evidence: number;
  /** The collections, best first. */
  ranking: string[];
  /** For each collection that has something to add, its passages in order. */
  useful: M[][];
}

/** Only the first few count: among many passages, one will match by chance. */
const JUDGED = 3;

/** Drops a passage that adds no keyword to a better one. A changed number or version is a new keyword, so it stays. */
export function withoutNearDuplicates(matches: Match[], most = matches.length): Match[] {
  const kept = new Map<Match, Set<string>>();
  for (const match of matches) {
    if (kept.size >= most) break;
    const set = new Set(keywords(match.passage.text));
    if (!kept.values().some((earlier) => set.size >= 0.9 * earlier.size && set.isSubsetOf(earlier)))
      kept.set(match, set);
  }
  return [...kept.keys()];
}

/** Whether a passage holds a real part of a question's keywords that the best passage lacks. */
export function complements(matched: string[], best: string[], keywordCount: number): boolean {
  return matched.filter((keyword) => !best.includes(keyword)).length >= Math.max(2, 0.3 * keywordCount);
}

/** The share of a follow-up's own words that a passage must hold. The carried ones alone would find the last answer again. */
const OWN_SHARE = 0.6;

export function answeringFollowUp<M extends Weighed>(result: Ranking<M>, carried: string[]): Ranking<M> {
  if (carried.length === 0) return result;
  const own = result.weights.filter(([keyword]) => !carried.includes(keyword));
  const weightOf = (held: KeywordWeights) => held.reduce((sum, [, weight]) => sum + weight, 0);
  const holdsOwn = ({ matched }: M) =>
    weightOf(own.filter(([keyword]) => matched.includes(keyword))) >= OWN_SHARE * weightOf(own);
  return { ...result, matches: result.matches.filter(holdsOwn) };
}

/** Without one of these, a question is about one thing, and its words turn up in two collections by chance. */
const joinsSubjects = /\b(?:and|or|with|versus|vs|than|compare\w*)\b|[,;、&とや]/i;

function atBest({ evidence, alone = 0 }: Pick<Weighed, 'evidence' | 'alone'>): number {
  return Math.max(evidence, alone);
}

/** The passages that are not far behind the best. The first few may be a second hop, which shares few words with the question. */
export function worthReading<M extends Pick<Weighed, 'evidence' | 'alone'>>(matches: M[]): M[] {
  const best = Math.max(...matches.slice(0, JUDGED).map(atBest));
  return matches.filter((match, rank) => atBest(match) >= best / (rank < JUDGED ? 30 : 10));
}

/**
 * Do these passages answer the query? One may, or two from different collections that hold all of it between them.
 * A chat model can itself say that they don't, so with one they have the benefit of the doubt.
 */
export function assessResults<M extends Weighed>(
  results: Ranking<M>[],
  tuning: Tuning,
  { query = '', hasChat = false } = {},
): Assessment<M> {
  const ranked = results
    .map((result) => {
      const evidenceOf = (match: M) => (hasChat ? atBest(match) : match.evidence);
      const [top] = result.matches.slice(0, JUDGED).sort((a, b) => evidenceOf(b) - evidenceOf(a));
      const evidence = top ? evidenceOf(top) : 0;
      const passes =
        evidence >= (tuning.collections[result.collection]?.answer_at ?? tuning.evidence.answer_at);
      return { ...result, evidence, passes, matched: top?.matched ?? [] };
    })
    .sort((a, b) => b.evidence - a.evidence);
  const [best, ...rest] = ranked;
  if (!best) return { answerable: false, evidence: 0, ranking: [], useful: [] };

  const keywordCount = best.weights.length;
  const partners = rest.filter(({ matched }) => complements(matched, best.matched, keywordCount));
  const isSpanned =
    joinsSubjects.test(query) &&
    partners.some(
      ({ matched }) =>
        complements(best.matched, matched, keywordCount) &&
        new Set([...matched, ...best.matched]).size >= 0.8 * keywordCount,
    );
  const answerable = isSpanned || ranked.some(({ passes }) => passes);
  const useful = ranked
    .filter((result) => answerable && (result === best || result.passes || partners.includes(result)))
    .map(({ matches }) => worthReading(matches));
  // Among searches that all failed, the evidence mostly tells how crowded each collection is, so the router's order stands.
  const ranking = (answerable ? ranked : results).map(({ collection }) => collection);
  return { answerable, evidence: best.evidence, ranking, useful };
}

/** Takes from each list in turn, so that every part of a question and every collection gets its best passage in. */
export function selectPassages<M extends Weighed>(lists: M[][], most: number): M[] {
  const inTurn = lists
    .flatMap((list) => list.map((match, rank) => ({ match, rank })))
    .sort((a, b) => a.rank - b.rank);
  return [...new Map(inTurn.map(({ match }) => [match.id, match])).values()].slice(0, most);
}
