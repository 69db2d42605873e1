import { languageOf } from '@shirabe/language';

const MARKER = /\s?\[\d+\]/g;
const SHORT = { ja: 200, other: 500 };

/** Japanese has no spaces to end a word at, so each of its characters stands as one. */
const WORD =
  /\d+(?:[.,]\d+)*|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]|[^\P{L}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]+/gu;

function words(text: string): string {
  const found = text.normalize('NFKC').toLowerCase().match(WORD) ?? [];
  return found.map((word) => word.replace(/,(?=\d{3}(?!\d))/g, '')).join(' ');
}

/** Whether there is anything in the text to look for. */
export function hasWords(text: string): boolean {
  return words(text) !== '';
}

/** Case, width, punctuation and citation markers aside. Words match whole: "15 times" doesn't hold "5". */
export function holdsText(answer: string, expected: readonly string[]): boolean {
  const said = ` ${words(answer.replace(MARKER, ' '))} `;
  return expected.some((text) => hasWords(text) && said.includes(` ${words(text.replace(MARKER, ' '))} `));
}

/** Quoting whole passages would hold any answer, so brevity is scored too. */
export function isShort(answer: string): boolean {
  const text = answer.replace(MARKER, '').trim();
  return Array.from(text).length <= (languageOf(text) === 'ja' ? SHORT.ja : SHORT.other);
}
