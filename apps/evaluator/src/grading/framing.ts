import { isFraming } from './lexicon.ts';
import type { Word } from './words.ts';

const NUMBERING = /^(?:step \d{1,2}[.:)]?|\d{1,2}[.)](?= |$)|[•・]|手順\d{1,2}[.:：]?)\s*/i;
const SOURCE_NUMBERS = /\b(?:passage|source|document)s? (\d{1,3}(?:(?:,|,? and| &) \d{1,3}){0,9})\b/gi;
const ATTRIBUTION =
  /\b(?:according to|based on|as (?:\w+ed|per) (?:in|by)|in|from) (?:\w+ ){0,4}?(?:passage|source|document|documentation|context)s?\b(?: provided| given)?(?=\s?[,.:)]|$)|\((?:passage|source|document)\)|^(?:the )?(?:passage|source|document)s? (?:also )?(?:\w+s|say|state|mention) that\b|(?:資料|文書|ドキュメント)によ(?:ると|れば)/gi;
const SEQUENCE =
  /^(?:first(?:ly)?|second(?:ly)?|third(?:ly)?|last(?:ly)?|in (?:summary|conclusion|short)|note|answer|sure)[,:!]/i;
const ABOUT_SOURCES =
  /\b(?:passages?|sources?|documents?|documentation|context|information|answer)\b|資料|文書|ドキュメント|記載|回答/i;
const ADMISSION =
  /(?:(?<!^do )\bnot?|(?<!^do)n't|cannot|unable to) (?:\w+ ){0,2}?(?:mention|specif|say|state|explain|describ|answer|information|instruction|detail)|(?:記載|情報|説明|回答)[^、。]{0,8}(?:ない|ません)/i;
const COURTESY =
  /^(?:sure|certainly|of course|ok(?:ay)?|thanks?|(?:I )?hope|(?:please )?let me know|that's it|good luck)\b|ありがとう|承知/i;
const STATEMENT_AS_FOLLOWS = /(?<!\b(?:is|are|was|were)) as follows/i;
const LEAD_IN = /^(?:\w+, )?the (?:correct |short |final )?answer is:$/i;
const HEADING_WORDS = 3;
const INTRODUCTION =
  /^\W*(?:here|below|the following)\b|\b(?:as follows|following|these steps)\b|[:：]$|以下の|次の/i;

/** A sentence without the words that number it, order it or credit its source. */
export function withoutFraming(sentence: string, sourceCount: number): string {
  return sentence
    .replace(NUMBERING, '')
    .replace(SOURCE_NUMBERS, (whole, numbers: string) =>
      numbers.split(/\D+/).every((number) => Number(number) <= sourceCount) ? 'source' : whole,
    )
    .replace(ATTRIBUTION, (whole) => (ADMISSION.test(sentence) ? whole : ''))
    .replace(SEQUENCE, '')
    .replace(/^[\s,、]+/, '');
}

/**
 * Whether a sentence only frames the answer: a courtesy, an introduction that repeats the question,
 * or an admission that the sources leave the question open. "You can." has no subject either, but it does answer.
 */
export function statesNothing(sentence: string, words: readonly Word[], asked: ReadonlySet<string>): boolean {
  if (!/[\p{L}\p{N}]/u.test(sentence)) return true;
  if (LEAD_IN.test(sentence)) return true;
  const facts = words.filter(({ text }) => !isFraming(text));
  if (!facts.every(({ key }) => asked.has(key))) return false;
  if (words.some(({ clause }) => clause.negations > 0)) {
    return ADMISSION.test(sentence) && ABOUT_SOURCES.test(sentence);
  }
  if (facts.length === 0) return COURTESY.test(sentence) || INTRODUCTION.test(sentence);
  // A leading question can be repeated as if it were a fact.
  if (facts.some(({ kind }) => kind === 'number') || STATEMENT_AS_FOLLOWS.test(sentence)) return false;
  const isHeading =
    /[:：]$/.test(sentence) && words.length <= HEADING_WORDS && !/ (?:is|are|can) /.test(sentence);
  return (
    isHeading || (INTRODUCTION.test(sentence) && (facts.length < words.length || /^here/i.test(sentence)))
  );
}
