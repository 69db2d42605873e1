import { nameKeywords } from './question.ts';
import { isIdentifier } from './terms.ts';

// How a rated question leads later ones to its document. A RAG service ranks by this, and the optimiser tests by it.

/** A question, as it is compared with another. */
export interface Worded {
  /** Each with its share of the question's weight, by rarity in the collection. */
  keywords: ReadonlyMap<string, number>;
  /** Left out unless the same model made both questions' vectors. */
  vector?: Float32Array;
}

export interface Wording extends Worded {
  document_key: number;
  /** From 0 to 1: how far the ratings agree on the document. */
  weight: number;
}

export interface Asked extends Worded {
  question: string;
  /** Puts the model's cosines on the default model's scale. */
  similarity?: { offset: number; scale: number };
}

export interface Pull<One extends Wording = Wording> {
  wording: One;
  /** From 0, for a likeness that chance would give, to 1. */
  strength: number;
  /** It asks the same thing, so what answered the one answers the other. */
  isSame: boolean;
}

/** Questions on different documents of one field are about this alike. */
const CHANCE = { withVectors: 0.4, byKeywords: 0.25 };
/** What a full pull adds to a score: about as much as the best match has. */
const BONUS = 3;
const SAME = { strength: 0.5, coverage: 0.7 };
const COMPLETING = 0.2;

/** The matches among which a led document starts no lower than the last. */
export const PULLED_AMONG = 20;

function likeness(asked: Asked, wording: Worded): { strength: number; coverage: number } {
  let [coverage, covered] = [0, 0];
  for (const [keyword, weight] of asked.keywords) {
    const own = wording.keywords.get(keyword);
    if (own === undefined) continue;
    coverage += weight;
    covered += own;
  }
  const shared = Math.sqrt(coverage * covered);
  const above = (alike: number, chance: number) => Math.min(1, (alike - chance) / (1 - chance));
  const { vector, similarity: { offset, scale } = { offset: 0, scale: 1 } } = asked;
  const other = wording.vector;
  if (!vector || !other) return { strength: above(shared, CHANCE.byKeywords), coverage };
  let cosine = 0;
  for (let at = 0; at < vector.length; at++) cosine += (vector[at] ?? 0) * (other[at] ?? 0);
  return { strength: above((shared + offset + scale * cosine) / 2, CHANCE.withVectors), coverage };
}

/** The wordings that a question is like, strongest first. */
export function pullsOn<One extends Wording>(asked: Asked, wordings: readonly One[]): Pull<One>[] {
  // A question on another product or error code can be alike in every other word.
  const exact = [...nameKeywords(asked.question), ...asked.keywords.keys().filter(isIdentifier)].filter(
    (keyword) => asked.keywords.has(keyword),
  );
  const pulls: Pull<One>[] = [];
  for (const wording of wordings) {
    const { strength: alike, coverage } = likeness(asked, wording);
    const strength = alike * wording.weight;
    if (strength <= 0) continue;
    const isSame =
      strength >= SAME.strength &&
      coverage >= SAME.coverage &&
      exact.every((keyword) => wording.keywords.has(keyword));
    pulls.push({ wording, strength, isSame });
  }
  return pulls.sort((a, b) => b.strength - a.strength);
}

/** Whether a wording and a passage of its document hold a whole question between them, as a nickname and a fact do. */
export function completes({ wording, strength }: Pull, asked: string[], inPassage: string[]): boolean {
  return strength >= COMPLETING && asked.every((one) => wording.keywords.has(one) || inPassage.includes(one));
}

/** A led document's score, from its own if the search found it, and the scores of the search's matches in order. */
export function pulledScore({ strength }: Pull, own: number | undefined, scores: readonly number[]): number {
  return Math.max(own ?? 0, scores[PULLED_AMONG - 1] ?? 0) + BONUS * strength;
}
