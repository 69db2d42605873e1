import { keywords, terms } from '@shirabe/language';
import { quoteSentences, type Quote } from '../quoter.ts';

/** The share of a query's keywords that a text holds. For a web page, it stands in for a passage's evidence. */
export function coverage(query: string, text: string): number {
  const wanted = new Set(keywords(query));
  return wanted.intersection(new Set(terms(text))).size / Math.max(1, wanted.size);
}

/** The sentences that answer a query, from passages that come with no weights for its keywords. */
export function quotesFor(
  query: string,
  passages: { place: number; text: string; context: string; evidence: number }[],
): Quote[] {
  const weights = [...new Set(keywords(query))].map((keyword): [string, number] => [keyword, 1]);
  return quoteSentences(
    [{ text: query, passages: passages.map((passage, rank) => ({ ...passage, rank, weights })) }],
    [],
  );
}
