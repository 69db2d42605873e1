import { isEnglishWord, stopWords } from '@shirabe/language';

/** A stretch of a sentence that can be hidden. Choices are only believable beside others of their `kind`. */
export interface Blank {
  text: string;
  start: number;
  kind: string;
  /** Lower for what is more worth asking. */
  rank: number;
}

const EDGE = String.raw`[A-Za-z\d_０-９]`;
const ALONE_BEFORE = String.raw`(?<!${EDGE}|[-.,:/'’\\@．，])`;
const ALONE_AFTER = String.raw`(?!${EDGE}|[-.,:/'’\\@．，]${EDGE}|\()`;

/** Earlier ones win where two overlap. */
const patterns = {
  time: String.raw`\d{1,2}:\d\d`,
  number: String.raw`(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,6})?|[０-９]{1,12}`,
  identifier: String.raw`[A-Za-z][A-Za-z\d]{0,40}(?:_[A-Za-z\d]{1,40}){1,8}|[A-Z]{1,8}-?\d{1,8}[A-Z]?|[a-z]{2,30}(?:[A-Z][a-z]{1,30}){1,6}`,
  acronym: String.raw`[A-Z]{2,8}`,
  name: String.raw`(?<=[\p{Ll}\d,;] |[\p{sc=Hiragana}、])[A-Z][A-Za-z]{2,30}(?: [A-Z][A-Za-z]{2,30}){0,3}`,
  word: String.raw`[a-z]{5,30}`,
};
const latin = Object.entries(patterns).map(([kind, pattern]) => `(?<${kind}>${pattern})`);
// A kanji run before kana other than a particle is a verb's or an adjective's stem, and no word of its own.
const japanese = String.raw`(?<katakana>[\p{sc=Katakana}ー]{3,20})|(?<![\p{sc=Han}\d０-９] ?)(?<kanji>\p{sc=Han}{2,8})(?=[はがをにでともへのやかしさす、。])`;
const candidate = new RegExp(`${ALONE_BEFORE}(?:${latin.join('|')})${ALONE_AFTER}|${japanese}`, 'gu');

const ranks: Record<string, number> = { word: 2, kanji: 2, katakana: 1 };
const CALENDAR =
  /^(?:\w{3,6}day|January|February|March|April|May|June|July|August|September|October|November|December)$/;

/** A word's ending and the word before it tell its part of speech well enough to match choices. */
function wordKind(word: string, before: string): string {
  const ending = /(?:ed|ing|ly|(?<![sui])s)$/.exec(word)?.[0] ?? '';
  const afterArticle = /\b(?:the|an?|each|every|its|their|of) $/i.test(before);
  return `word ${ending} ${afterArticle ? 'noun' : ''}`;
}

export function blanksIn(sentence: string): Blank[] {
  return [...sentence.matchAll(candidate)].flatMap(({ 0: text, index: start, groups = {} }) => {
    const found = Object.keys(groups).find((name) => groups[name] !== undefined) ?? '';
    if (stopWords.has(text.toLowerCase()) || (found === 'word' && !isEnglishWord(text))) return [];
    // A row reads "Name: value", and its columns' names are no facts.
    if (sentence.startsWith(': ', start + text.length)) return [];
    const kind =
      found === 'word'
        ? wordKind(text, sentence.slice(Math.max(0, start - 8), start))
        : CALENDAR.test(text)
          ? text.endsWith('day')
            ? 'day'
            : 'month'
          : found;
    return [{ text, start, kind, rank: ranks[found] ?? 0 }];
  });
}
