import { stemmer } from 'stemmer';
import { irregularForms } from './irregular-forms.ts';
import { JAPANESE } from './language.ts';
import { stopWords } from './stop-words.ts';

/** Recorded in each keyword index. Change it whenever `terms` changes, and indexes rebuild themselves. */
export const TOKENIZER = 'terms-1';

const LONGEST_TERM = 80;
const WORD = `[[\\p{L}\\p{N}\\p{M}]--[${JAPANESE}]]+`;
const token = new RegExp(`[${JAPANESE}]+|${WORD}(?:(?:[.'\\-]|_+)${WORD}){0,32}`, 'gv');
const startsInJapanese = new RegExp(`^[${JAPANESE}]`, 'u');
const contentRun = /[\p{sc=Han}〆]+|[\p{sc=Katakana}ー]{2,}/gu;
const kanji = /\p{sc=Han}/gu;

/** Folds away what readers don't see as a difference: width, case, accents, curly quotes, thousands separators. */
export function fold(text: string): string {
  const plain = /\P{ASCII}/u.test(text)
    ? text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]/gu, '')
        .normalize('NFC')
        .replace(/[‘’]/g, "'")
        .replace(/[‐‑]/g, '-')
    : text;
  return plain.replace(/,(?<=\d,)(?=\d{3}(?!\d))/g, '');
}

/** A word's term: its stem, if it is an English word. */
export function stem(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(irregularForms.get(word) ?? word) : word;
}

/**
 * An identifier such as ERR_CONN_42, v1.2.3 or maxRetries gives its whole and its parts: the whole finds
 * that very name, and the parts let "max retries" find it too. A version's digits mean nothing apart.
 */
function wordTerms(written: string): { whole: string[]; parts: string[] } {
  const bare = written.replace(/'s$/i, '');
  const word = bare.toLowerCase();
  if (stopWords.has(word)) return { whole: [], parts: [] };
  const version = /^v?(\d+(?:\.\d+)+)$/.exec(word)?.[1];
  if (version) return { whole: [version], parts: [] };
  const pieces = bare.split(/[._'-]+|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/u).map((piece) => piece.toLowerCase());
  const parts = pieces.length > 1 ? pieces.filter((piece) => piece && !stopWords.has(piece)).map(stem) : [];
  // "long-term" is two words, whichever way it is written.
  const isProse = /^\p{L}+(?:['-]\p{L}+)+$/u.test(word);
  return isProse ? { whole: parts, parts: [] } : { whole: [stem(word.replaceAll("'", ''))], parts };
}

const MOST_REMEMBERED = 50_000;
const remembered = new Map<string, ReturnType<typeof wordTerms>>();

/** Stemming is most of the cost of reading a passage, and a few thousand words make up most text. */
function rememberedTerms(written: string): ReturnType<typeof wordTerms> {
  const known = remembered.get(written);
  if (known) return known;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  // A match is a slice that keeps its whole text alive, so what is kept is made from a copy.
  const word = structuredClone(written.slice(0, LONGEST_TERM));
  const made = wordTerms(word);
  remembered.set(word, made);
  return made;
}

function bigrams(run: string): string[] {
  const characters = [...run];
  return characters.length === 1
    ? characters
    : characters.slice(1).map((next, at) => (characters[at] ?? '') + next);
}

/** "サーバー" and "サーバ" are the same word. */
function withoutLengthMarks(run: string): string {
  return run.replace(/(?<=\p{sc=Katakana}[\p{sc=Katakana}ー]{2})ー(?![\p{sc=Katakana}ー])/gu, '');
}

function analyse(text: string, japanese: (run: string) => string[], withParts: boolean): string[] {
  const found: string[] = [];
  for (const written of fold(text).match(token) ?? []) {
    if (written > '~' && startsInJapanese.test(written))
      for (const term of japanese(withoutLengthMarks(written))) found.push(term);
    else {
      const { whole, parts } = rememberedTerms(written);
      for (const term of whole) found.push(term);
      if (withParts) for (const term of parts) found.push(term);
    }
  }
  return found;
}

/** What the keyword index holds and is asked for. Japanese gives bigrams and single kanji, so it needs no dictionary. */
export function terms(text: string): string[] {
  return analyse(text, (run) => [...bigrams(run), ...(run.length > 1 ? (run.match(kanji) ?? []) : [])], true);
}

/** The terms that carry meaning, without identifiers' parts or Japanese grammar. Each is also one of `terms`. */
export function keywords(text: string): string[] {
  return analyse(text, (run) => (run.match(contentRun) ?? []).flatMap(bigrams), false);
}

/** The distinct English words of a text as they are spelt: what a misspelling can be corrected to. */
export function spellableWords(text: string): string[] {
  return [
    ...new Set(
      fold(text)
        .toLowerCase()
        .match(/(?<![\w'])[a-z]{3,30}(?!\w)/g),
    ),
  ];
}

/** Whether a term is an error code, a setting or a version, which a question means to the letter. */
export function isIdentifier(term: string): boolean {
  return /_|^\d+\.\d+\.\d|^[a-z]+-?\d{3}/.test(term);
}
