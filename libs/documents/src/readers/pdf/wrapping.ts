import { isEnglishWord } from '@shirabe/language';
import { endsInCjk, startsInCjk } from './spans.ts';

/** Joins the lines that a paragraph or a cell was wrapped into. */
export type Unwrap = (lines: readonly string[]) => string;

const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const LONGEST_WORD = 40;

/** Whether a hyphen at a line's end is part of the word is told by the rest of the document, then by a dictionary. */
export function unwrapper(texts: Iterable<string>): Unwrap {
  const words = new Set<string>();
  for (const text of texts) for (const word of text.toLowerCase().match(WORD) ?? []) words.add(word);

  function isOneWord(head: string, tail: string): boolean {
    const whole = (head + tail).toLowerCase();
    if (words.has(`${head}-${tail}`.toLowerCase())) return false;
    if (words.has(whole) || isEnglishWord(whole)) return true;
    return /^\p{Ll}/u.test(tail) && !(isEnglishWord(head) && isEnglishWord(tail));
  }

  function ending(line: string, next: string): string {
    if (line.endsWith('\u00ad')) return line.slice(0, -1);
    const end = line.slice(-LONGEST_WORD);
    const head = /(\p{L}+)[-\u2010]$/u.exec(end)?.[1];
    const tail = /^\p{L}+/u.exec(next)?.[0];
    if (head && tail) return isOneWord(head, tail) ? line.slice(0, -1) : line;
    const isBound = /\S[-–—/]$/.test(end) || endsInCjk(line) || startsInCjk(next);
    return isBound ? line : `${line} `;
  }

  return (lines) =>
    lines
      .map((line, at) => (at + 1 < lines.length ? ending(line, lines[at + 1] ?? '') : line))
      .join('')
      .replaceAll('\u00ad', '');
}
