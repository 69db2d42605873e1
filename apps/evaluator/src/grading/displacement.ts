// Whether the source has another word in the very place where a claim has one of its own.
import type { Word } from './words.ts';

const WINDOW = 8;
const OTHER_CLAUSE = 0.3;
/** How much better a rival must fit a claim's wording than the claimed word does. */
const CLEARLY = 1.1;

export function opposes(a: Word, b: Word): boolean {
  const negationDiffers = (a.negated || b.negated) && a.clause.negations !== b.clause.negations;
  if (a.key === b.key && a.side === b.side) return negationDiffers;
  return a.key === b.key && !a.exclusive ? true : !negationDiffers;
}

function nearby({ among, at }: Word): Word[] {
  return among.slice(Math.max(0, at - WINDOW), at + WINDOW + 1);
}

const remembered = new WeakMap<Word, Map<string, number>>();

function surroundings(word: Word): Map<string, number> {
  const known = remembered.get(word);
  if (known) return known;
  const weights = new Map<string, number>();
  remembered.set(word, weights);
  for (const other of nearby(word)) {
    if (other === word) continue;
    const weight =
      (other.clause === word.clause ? 1 : OTHER_CLAUSE) / (1 + Math.abs(other.at - word.at) / WINDOW);
    weights.set(other.key, Math.max(weight, weights.get(other.key) ?? 0));
  }
  return weights;
}

/** How far `other` is said of the same things as `word`, from 0 to 1. */
export function fit(word: Word, other: Word): number {
  const theirs = surroundings(other);
  let [shared, own] = [0, 0];
  for (const [key, weight] of surroundings(word)) {
    shared += weight * Math.min(weight, theirs.get(key) ?? 0);
    own += weight ** 2;
  }
  return own === 0 ? 1 : shared / own;
}

/** On how many sides the two words have the same neighbour. */
export function sharedNeighbours(a: Word, b: Word): number {
  return [-1, 1].filter(
    (step) => a.among[a.at + step] && a.among[a.at + step]?.key === b.among[b.at + step]?.key,
  ).length;
}

/** Both are the same end of "6 to 8 inches". */
function isSameRange(a: Word, b: Word): boolean {
  return [0, 1].some((step) => {
    const [own, theirs] = [a, b].map(({ among, at }) => among.slice(Math.max(0, at - step), at - step + 2));
    const isRange = own?.length === 2 && !own[0]?.unit && own.every(({ kind }) => kind === 'number');
    return isRange && own.every(({ key }, at) => key === theirs?.[at]?.key);
  });
}

/**
 * The rival that the evidence has where the claim has `word`: it fits at least `least`, clearly better than
 * any word that agrees, and no other word of the claim stands for it.
 */
export function displacedBy(
  word: Word,
  agreeing: readonly Word[],
  rivals: readonly Word[],
  least: number,
): Word | undefined {
  if (rivals.length === 0) return undefined;
  const bar = agreeing.reduce((most, other) => Math.max(most, CLEARLY * fit(word, other)), least);
  const isPhrase = agreeing.some((other) => sharedNeighbours(word, other) === 2);
  if (agreeing.some((other) => isSameRange(word, other))) return undefined;
  return rivals.find((rival) => {
    const own = fit(word, rival);
    const standsFor = (other: Word): boolean =>
      other !== word &&
      other.key === rival.key &&
      !opposes(other, rival) &&
      (other.text === rival.text || !rival.among.some(({ text }) => text === other.text)) &&
      CLEARLY * fit(other, rival) >= own;
    return own > bar && !(isPhrase && sharedNeighbours(word, rival) < 2) && !nearby(word).some(standsFor);
  });
}
