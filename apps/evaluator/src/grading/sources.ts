import type { GradingSource, Support } from '@shirabe/contracts';
import { type Language, languageOf, type Part, partsOf, plainText, type Span } from '@shirabe/language';
import { keysOf, readWords, type Word } from './words.ts';

export interface Sentence extends Support {
  kind: Part['kind'];
  row?: { names: string[]; values: string[] };
  text: string;
  words: Word[];
  keys: Set<string>;
}

/** A source, read once for all the claims of a request. */
export interface Source {
  index: number;
  text: string;
  language: Language;
  context: Word[];
  sentences: Sentence[];
  byKey: Map<string, Sentence[]>;
  roots: Set<string>;
  /** The keys of the parts of its identifiers, such as "pylori" of H.pylori, and each of its kanji. */
  pieces: Set<string>;
  /** The plain text of its sentences on one line, and where each one ends in it. */
  flat: { text: string; ends: number[] };
}

/** Longer stretches are read in pieces, which bounds the cost of comparing a claim with one. */
const PIECE = /\S(?:.{0,998}\S(?!\S)|\S{0,999})/gs;
const LONGEST_WHOLE = 4000;
const ROOT_LETTERS = 5;
const MOST_CANDIDATES = 200;

/** What a word shares with its relatives where stemming leaves them apart: analysis and analyse. */
export function rootOf(key: string): string {
  return key.slice(0, ROOT_LETTERS);
}

export function flatten(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** A row is read with its columns' names, and code with all its marks. */
function readPart(text: string, part: Part): (Span & { text: string })[] {
  if ('text' in part && part.text.length <= LONGEST_WHOLE) return [part];
  return [...text.slice(part.start, part.end).matchAll(PIECE)].map(({ 0: piece, index }) => ({
    start: part.start + index,
    end: part.start + index + piece.length,
    text: flatten(plainText(piece)),
  }));
}

export function readSource({ text, context = '' }: GradingSource, index: number): Source {
  const read = partsOf(text).flatMap((part) =>
    readPart(text, part).map(({ start, end, text: plain }): Sentence => {
      const words = readWords(plain);
      const row = part.kind === 'row' && plain === part.text ? part : undefined;
      return { source: index, start, end, kind: part.kind, row, text: plain, words, keys: keysOf(words) };
    }),
  );
  const byKey = new Map<string, Sentence[]>();
  for (const sentence of read) {
    for (const key of sentence.keys) {
      if (!byKey.get(key)?.push(sentence)) byKey.set(key, [sentence]);
    }
  }
  const pieces = keysOf(
    read
      .flatMap(({ words }) => words.filter(({ kind }) => kind === 'identifier'))
      .flatMap((word) => readWords(word.text.split(/\P{L}+|(?<=\p{Ll})(?=\p{Lu})/u).join(' '))),
  );
  for (const kanji of text.match(/\p{sc=Han}/gu) ?? []) pieces.add(kanji);
  const roots = new Set([...byKey.keys(), ...pieces].map(rootOf));
  const written = read.map((one) =>
    one.kind === 'row' ? flatten(plainText(text.slice(one.start, one.end))) : one.text,
  );
  let end = 0;
  const flat = { text: written.join(' '), ends: written.map(({ length }) => (end += length + 1)) };
  return {
    index,
    text,
    language: languageOf(text),
    context: readWords(context),
    sentences: read,
    byKey,
    roots,
    pieces,
    flat,
  };
}

/** The sentences that share the most with `words`, best first. Rare words choose, so long sources cost little more. */
export function closestSentences(words: readonly Word[], sources: readonly Source[]): Sentence[] {
  const keys = [...keysOf(words)];
  const postings = keys
    .map((key) => sources.map(({ byKey }) => byKey.get(key) ?? []))
    .map((lists) => ({ lists, size: lists.reduce((sum, list) => sum + list.length, 0) }))
    .sort((a, b) => a.size - b.size);
  const found = new Set<Sentence>();
  for (const list of postings.flatMap(({ lists }) => lists)) {
    for (const sentence of list.slice(0, MOST_CANDIDATES - found.size)) found.add(sentence);
  }
  return [...found]
    .map((sentence) => ({ sentence, shared: keys.filter((key) => sentence.keys.has(key)).length }))
    .sort((a, b) => b.shared - a.shared || a.sentence.words.length - b.sentence.words.length)
    .map(({ sentence }) => sentence);
}

/** One stretch for each source, from its first supporting sentence to its last. */
export function supportOf(spans: readonly Support[]): Support[] {
  return [...Map.groupBy(spans, ({ source }) => source)].map(([source, own]) => ({
    source,
    start: Math.min(...own.map(({ start }) => start)),
    end: Math.max(...own.map(({ end }) => end)),
  }));
}
