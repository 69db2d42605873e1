import { isEnglishWord } from '@shirabe/language';
import type { Word } from './words.ts';

const PREFIX =
  /^(?:anti|auto|co|hyper|inter|micro|multi|non|over|post|pre|re|semi|sub|trans|un|under)(?=\w{5})/i;

/**
 * A capital that opens a sentence marks a name only if English has no such word.
 * Katakana may be a name or a loanword, and the safer reading is taken.
 */
export function isName({ kind, text }: Word): boolean {
  if (kind !== 'plain') return kind !== 'number';
  if (/^\p{sc=Katakana}/u.test(text)) return true;
  return /^\p{Lu}/u.test(text) && !isEnglishWord(text.replace(PREFIX, '')) && !isEnglishWord(text);
}

const LONGEST_ACRONYM = 8;

/** The words that an acronym such as SLA, or ComYMV, stands for: a run of them with its capitals as initials. */
function expansionOf({ text }: Word, words: readonly Word[]): Word[] {
  const capitals = text.replace(/[^A-Z]/g, '');
  if (!/^[A-Za-z]+$/.test(text) || capitals.length < 3 || capitals.length > LONGEST_ACRONYM) return [];
  const initials = words.map((word) => word.text.charAt(0).toUpperCase().charAt(0));
  const start = initials.join('').indexOf(capitals);
  return start < 0 ? [] : words.slice(start, start + capitals.length).filter((word) => word.text !== text);
}

/** The words of a claim that it, or one of the sentences, has in the other form: as an acronym, or in full. */
export function spelledOut(claim: readonly Word[], sentences: readonly (readonly Word[])[]): Set<Word> {
  const acronyms = (words: readonly Word[]): Word[] => words.filter(({ kind }) => kind === 'identifier');
  return new Set([
    ...acronyms(claim).filter((word) =>
      [claim, ...sentences].some((words) => expansionOf(word, words).length > 0),
    ),
    ...acronyms(sentences.flat()).flatMap((word) => expansionOf(word, claim)),
  ]);
}

/** RNA may be written for mRNA, and Dscam for Dscam1; but v1 is not v12. */
export function isShortFor(short: string, long: string): boolean {
  return /^[a-z]{2,}$/.test(short) && long.includes(short);
}
