import type { Scope } from '../documents/scope.ts';

export interface Candidate {
  passage_id: number;
  score: number;
}

/** BM25's constants, as FTS5 has them. */
export const K1 = 1.2;
export const B = 0.75;
export const LEAST_IDF = 1e-6;

export interface Keywords {
  passageId: number;
  terms: string[];
  /** Distinct words as they are spelt, to correct a question's spelling against. */
  words: string[];
}

/**
 * BM25 over one collection's passages, with that collection's own statistics. Terms come ready-made from
 * @shirabe/language, and are data whatever they hold. It lives in the database and joins its transactions,
 * so each database has its own.
 */
export interface KeywordIndex {
  create(): Promise<void>;
  drop(): Promise<void>;
  add(entries: Keywords[]): Promise<void>;
  /** Ids that it doesn't hold are ignored. */
  remove(passageIds: number[]): Promise<void>;
  /** The best `k` in scope that hold any of the terms, best first. The scope applies before the cut. */
  search(terms: string[], scope: Scope, k: number): Promise<Candidate[]>;
  /** How many passages it holds. */
  size(): Promise<number>;
  /** How many passages hold each term. A term that none holds is left out, as is one that the scope's caller can't read anywhere. */
  frequencies(terms: string[], scope?: Scope): Promise<Map<string, number>>;
  /** Every word that starts with a letter, in or out of any scope: check one with `countWord` before showing it. */
  wordsStartingWith(letter: string): Promise<string[]>;
  /** How many passages in scope hold the word, counted up to `most`. */
  countWord(word: string, scope: Scope, most: number): Promise<number>;
}
