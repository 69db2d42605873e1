import type { KeywordWeights } from '@shirabe/contracts';
import { isIdentifier, keywords, questionKeywords, terms } from '@shirabe/language';
import type { KeywordIndex } from '../indexes/keyword-index.ts';

/** A long question is searched by its rarest terms: the rest would cost most of the time and change little. */
const MOST_TERMS = 64;
/** Past this many passages, a term found in over a twentieth of them is dropped if rarer ones are left. */
const COMMON_FROM = 2000;
/** Rarity means little in a handful of passages, so a small collection is weighed as if it had this many more. */
const PRIOR_PASSAGES = 30;

const HEADLINE_WEIGHT = 4;

export interface WeighedQuery {
  /** What to ask the keyword index for. */
  terms: string[];
  weights: KeywordWeights;
  /** The keywords of `weights` that no passage holds. */
  absent: string[];
}

/** A loanword is spelt out in many katakana, and so gives several bigrams where a word in kanji gives one. */
function emphasis(keyword: string): number {
  if (isIdentifier(keyword)) return 2;
  return /^[\p{sc=Katakana}ー]/u.test(keyword) ? 1 / 3 : 1;
}

/** A keyword that the collection never uses weighs most, which is what shows that a question is about something else. */
export async function weighQuery(
  index: KeywordIndex,
  passages: number,
  query: string,
  added = '',
): Promise<WeighedQuery> {
  const asked = [...new Set([...terms(query), ...keywords(added)])];
  const frequencies = await index.frequencies(asked);
  const rarestFirst = [...frequencies].sort((a, b) => a[1] - b[1]).slice(0, MOST_TERMS);
  const commonFrom = Math.max(COMMON_FROM, passages / 20);

  // A question of several lines puts its point first, and its story and logs after.
  const headline = new Set(questionKeywords(query.split('\n', 1).join()));
  const rarities = questionKeywords(query).map((keyword): [string, number] => [
    keyword,
    (headline.has(keyword) ? HEADLINE_WEIGHT : 1) *
      emphasis(keyword) *
      Math.log(1 + (passages + PRIOR_PASSAGES) / ((frequencies.get(keyword) ?? 0) + 1)),
  ]);
  const total = rarities.reduce((sum, [, rarity]) => sum + rarity, 0);
  return {
    terms: rarestFirst.filter(([, frequency], at) => frequency <= commonFrom || at < 4).map(([term]) => term),
    weights: rarities.map(([keyword, rarity]) => [keyword, rarity / total]),
    absent: rarities.flatMap(([keyword]) => (frequencies.has(keyword) ? [] : [keyword])),
  };
}
