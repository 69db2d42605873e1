import { isEnglishWord } from '@shirabe/language';
import type { Word } from './words.ts';

/**
 * A capital that opens a sentence marks a name only if English has no such word.
 * Katakana may be a name or a loanword, and the safer reading is taken.
 */
export function isName({ kind, text }: Word): boolean {
  if (kind !== 'plain') return kind !== 'number';
  if (/^\p{sc=Katakana}/u.test(text)) return true;
  return /^\p{Lu}/u.test(text) && !isEnglishWord(text);
}

/** Whether a word such as SLA stands for words that one of the sentences spells out. */
export function isAcronymIn({ text }: Word, sentences: readonly (readonly Word[])[]): boolean {
  if (!/^[A-Z]{3,8}$/.test(text)) return false;
  const initials = (words: readonly Word[]): string => words.map((word) => word.text.charAt(0)).join('');
  return sentences.some((words) => initials(words).toUpperCase().includes(text));
}
