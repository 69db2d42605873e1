import { JAPANESE } from './language.ts';
import { keywords } from './terms.ts';

const englishAsking =
  /\b(?:please|thanks?(?: you)?|tell (?:me|us)|explain|describe|compare|happen(?:s|ed)?|means?|(?:anyone|anybody|you) knows?|(?:like|want|need) to know|(?<=how )(?:long|often|far|old|big|large)|(?<=(?:what|which) )(?:kinds?|types?|sorts?)(?= of))\b/gi;
const japaneseAsking =
  /何[回年月日人個件分秒度歳名種点台]?(?:時間|間|類)?|誰|場合|教え|説明して|知りたい|下さい|お願い/g;
const word = new RegExp(`[\\p{sc=Han}\\p{sc=Katakana}ー]+|[[\\p{L}\\p{N}_.'\\-]--[${JAPANESE}]]+`, 'gv');

function withoutAsking(question: string): string {
  return question.replace(englishAsking, ' ').replace(japaneseAsking, ' ');
}

/** The distinct keywords of what a question is about, without the words that only do the asking. */
export function questionKeywords(question: string): string[] {
  return [...new Set(keywords(withoutAsking(question)))];
}

/** The words behind those keywords, as they were written. */
export function contentWords(question: string): string[] {
  const words = (withoutAsking(question).match(word) ?? []).map((written) => written.replace(/\.$/, ''));
  return [...new Set(words.filter((written) => keywords(written).length > 0))];
}

const name = /(?<=\S\s{1,4}["“(]?)\p{Lu}[\p{L}\d]*|\d+|[\p{sc=Katakana}ー]{3,}/gu;

/** The keywords of the names, numbers and loanwords in a text. Unlike other words, they have no synonyms. */
export function nameKeywords(text: string): string[] {
  return [...new Set(keywords(text.match(name)?.join(' ') ?? ''))];
}
