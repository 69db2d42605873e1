import type { ragMessages, Tuning } from '@shirabe/contracts';
import type { z } from 'zod';
import type { Rated } from './learner.ts';

type Reply = z.infer<typeof ragMessages.search.reply>;

/** What the learners need of a search. Thousands are kept at once, so it has no text. */
export interface Searched {
  matches: { document_key: number; fused: number; evidence: number }[];
  weights: Reply['weights'];
  embedding?: Omit<NonNullable<Reply['embedding']>, 'vector'> & { vector: Float32Array };
}

export interface Variant {
  /** With the live release's wordings. They know the learning part by heart, so nothing is fitted under them. */
  wordings?: boolean;
  vector_weight?: number;
}

/** The collections as the optimiser sees them. */
export interface Searches {
  /** The live release's. */
  tuning: Tuning;
  /** A rated question's search of one collection, as its asker would get it. Asking twice costs once. */
  search(rated: Rated, collection: string, variant?: Variant): Promise<Searched>;
}

export function toSearched({ matches, weights, embedding }: Reply): Searched {
  return {
    matches: matches.map(({ passage, fused, evidence }) => ({
      document_key: passage.document_key,
      fused,
      evidence,
    })),
    weights,
    embedding: embedding && { ...embedding, vector: Float32Array.from(embedding.vector) },
  };
}

const RANKS = 10;
export const NDCG = `nDCG@${RANKS}`;

/** Of the matches' documents, against those of one collection that a rating says answer. */
export function ndcgOf(matches: { document_key: number }[], { right }: Rated, collection: string): number {
  const keys = new Set(right.filter((one) => one.collection === collection).map((one) => one.document_key));
  const discounted = (some: number[]) =>
    some.slice(0, RANKS).reduce((sum, key, at) => sum + Number(keys.has(key)) / Math.log2(at + 2), 0);
  return discounted([...new Set(matches.map(({ document_key }) => document_key))]) / discounted([...keys]);
}

/** Each rated question once for every collection that answers it. */
export function answeredIn(feedback: Rated[]): { rated: Rated; collection: string }[] {
  return feedback
    .filter(({ agent }) => agent === 'answer')
    .flatMap((rated) =>
      [...new Set(rated.right.map(({ collection }) => collection))].map((collection) => ({
        rated,
        collection,
      })),
    );
}
