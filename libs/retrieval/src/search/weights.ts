import type { KeywordWeights } from '@shirabe/contracts';
import { isIdentifier, keywords, questionKeywords, terms } from '@shirabe/language';
import type { Scope } from '../documents/scope.ts';
import type { KeywordIndex } from '../indexes/keyword-index.ts';

/** A long question is searched by its rarest terms: the rest would cost most of the time and change little. */
const MOST_TERMS = 64;
/** Past this many passages, a term found in over a twentieth of them is dropped if rarer ones are left. */
const COMMON_FROM = 2000;
/** Rarity means little in a handful of passages, so a small collection is weighed as if it had this many more. */
const PRIOR_PASSAGES = 30;

/** 2,000 terms at 10,000 passages, and 200 at 100,000 or more. */
const LOOKUPS_BY_PASSAGES = 20_000_000;
const FEWEST_LOOKUPS = 200;

const HEADLINE_WEIGHT = 4;

export interface WeighedQuery {
  /** What to ask the keyword index for. */
  terms: string[];
  weights: KeywordWeights;
}

/** A loanword is spelt out in many katakana, and so gives several bigrams where a word in kanji gives one. */
function emphasis(keyword: string): number {
  if (isIdentifier(keyword)) return 2;
  return /^[\p{sc=Katakana}ー]/u.test(keyword) ? 1 / 3 : 1;
}

/** Counting a term's passages takes time in step with the collection. */
function mostLookups(passages: number): number {
  return Math.max(FEWEST_LOOKUPS, LOOKUPS_BY_PASSAGES / passages);
}

/** Of too many terms: identifiers, then other keywords, each from the question's two ends, where its point usually is. */
function affordable(all: string[], meant: Set<string>, passages: number): Set<string> {
  const ranked = all
    .map((term, at) => ({
      term,
      kind: Number(isIdentifier(term)) + Number(meant.has(term)),
      depth: Math.min(at, 2 * (all.length - at)),
    }))
    .sort((a, b) => b.kind - a.kind || a.depth - b.depth);
  return new Set(ranked.slice(0, Math.ceil(mostLookups(passages))).map(({ term }) => term));
}

/** A keyword that the collection never uses weighs most, which is what shows that a question is about something else. */
export async function weighQuery(
  index: KeywordIndex,
  passages: number,
  query: string,
  added: string | undefined,
  scope: Scope,
): Promise<WeighedQuery> {
  const meant = questionKeywords(query);
  const asked = affordable(
    [...new Set([...terms(query), ...keywords(added ?? '')])],
    new Set(meant),
    passages,
  );
  const frequencies = await index.frequencies([...asked], scope);
  const rarestFirst = [...frequencies].sort((a, b) => a[1] - b[1]).slice(0, MOST_TERMS);
  const commonFrom = Math.max(COMMON_FROM, passages / 20);

  // A question of several lines puts its point first, and its story and logs after.
  const headline = new Set(questionKeywords(query.split('\n', 1).join()));
  const weighed = asked.size < mostLookups(passages) ? meant : meant.filter((keyword) => asked.has(keyword));
  const rarities = weighed.map((keyword): [string, number] => [
    keyword,
    (headline.has(keyword) ? HEADLINE_WEIGHT : 1) *
      emphasis(keyword) *
      Math.log(1 + (passages + PRIOR_PASSAGES) / ((frequencies.get(keyword) ?? 0) + 1)),
  ]);
  const total = rarities.reduce((sum, [, rarity]) => sum + rarity, 0);
  return {
    terms: rarestFirst.filter(([, frequency], at) => frequency <= commonFrom || at < 4).map(([term]) => term),
    weights: rarities.map(([keyword, rarity]) => [keyword, rarity / total]),
  };
}
