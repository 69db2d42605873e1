import { forbids } from './lexicon.ts';
import { isShortFor } from './names.ts';
import { isListed, keysOf, type Word } from './words.ts';

const WINDOW = 8;
const OTHER_CLAUSE = 0.3;
/** How much better a rival must fit a claim's wording than the claimed word does. */
const CLEARLY = 1.1;
/** The fit from which two words are taken to be said of the same matter. */
const SAME_MATTER = 0.3;
/** Names often stand in for one another, so one displaces another only in nearly the same words. */
const SAME_WORDING = 0.7;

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
function fit(word: Word, other: Word): number {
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
function displacedBy(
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

export interface Conflict {
  word: Word;
  objection: string;
  /** How far the source speaks of the same things at that spot, from 0 to 1. */
  fit: number;
}

function conflictOf(word: Word, rival: Word | undefined, objection: string): Conflict {
  return { word, objection, fit: rival ? fit(word, rival) : 0 };
}

export function sameQuantity(a: Word, b: Word): boolean {
  return a.key === b.key && (!a.unit || !b.unit || a.unit === b.unit);
}

function numberConflict(
  word: Word,
  evidence: readonly Word[],
  around: readonly Word[],
): Conflict | undefined {
  // A range may be put together from two sentences. If its ends have traded places, that is a swap.
  const [before, after] = [word.among[word.at - 1], word.among[word.at + 1]];
  const ends = new Set([word.link === 'to' && before?.key, after?.link === 'to' && after.key]);
  const agreeing = around.filter((other) => sameQuantity(word, other));
  const rivals = evidence.filter(
    (other) =>
      other.kind === 'number' && other.key !== word.key && other.unit === word.unit && !ends.has(other.key),
  );
  // "One" is more often a pronoun than a count, and "once a day" says no more than "daily".
  const isPronoun = /^(?:one|1 time)$/i.test(word.text);
  const rival = displacedBy(word, agreeing, rivals, isPronoun ? SAME_MATTER : 0);
  if (rival) return conflictOf(word, rival, `The source says "${rival.text}" here, not "${word.text}".`);
  // A number nearly alone in its sentence, as in a table's row, takes its subject from the sentences around it.
  const belongs = agreeing.some((other) => other.among.length <= 2 || fit(word, other) > 0);
  if (belongs || isPronoun) return undefined;
  const inOtherUnit = evidence.find(({ key, unit }) => key === word.key && unit !== word.unit);
  return conflictOf(word, inOtherUnit, `The source does not give "${word.text}" for this.`);
}

function nameConflict(
  word: Word,
  evidence: readonly Word[],
  claimed: ReadonlySet<string>,
): Conflict | undefined {
  const agreeing = evidence.filter(({ key }) => key === word.key);
  if (agreeing.length === 0) return undefined;
  const isAlike = ({ kind, text }: Word): boolean =>
    kind === word.kind || (word.kind === 'name' && kind === 'plain' && /^\p{Lu}/u.test(text));
  const isBeside = (rival: Word): boolean =>
    agreeing.some(
      (own) =>
        own.clause === rival.clause ||
        (own.among === rival.among && sharedNeighbours(word, rival) === 0) ||
        (own.among === rival.among && isListed(own) && own.clause.words.length === 1),
    );
  const rivals = evidence.filter(
    (other) =>
      isAlike(other) && !claimed.has(other.key) && !isShortFor(word.key, other.key) && !isBeside(other),
  );
  const rival = displacedBy(word, agreeing, rivals, SAME_WORDING);
  return rival && conflictOf(word, rival, `The source says this of "${rival.text}", not of "${word.text}".`);
}

function isReversal(a: Word, b: Word): boolean {
  return a.reverses === b.key || b.reverses === a.key;
}

function opposes(a: Word, b: Word): boolean {
  const negationDiffers = (a.negated || b.negated) && a.clause.negations !== b.clause.negations;
  if (a.key === b.key && a.side === b.side) return negationDiffers;
  return a.key === b.key && !a.exclusive ? true : !negationDiffers;
}

function polarityConflict(
  word: Word,
  evidence: readonly Word[],
  around: readonly Word[],
): Conflict | undefined {
  const isRelated = (other: Word): boolean => other.key === word.key || isReversal(word, other);
  const rival = displacedBy(
    word,
    around.filter((other) => isRelated(other) && !opposes(word, other)),
    evidence.filter(
      (other) => isRelated(other) && opposes(word, other) && other.clause.supposes === word.clause.supposes,
    ),
    SAME_MATTER,
  );
  if (!rival) return undefined;
  const objection =
    rival.key !== word.key || rival.side !== word.side
      ? `The source says "${rival.text}", the opposite of "${word.text}".`
      : `The source ${word.negated ? 'does not negate' : 'negates'} "${word.text}".`;
  return conflictOf(word, rival, objection);
}

/** "Not disabled" says "enabled", and "not safe" says "unsafe". */
export function isNegatedOpposite(a: Word, b: Word): boolean {
  return ((a.key === b.key && a.side !== b.side) || isReversal(a, b)) && !opposes(a, b);
}

/** "Smoking is forbidden" says "you can't smoke". */
function isSameBan(ban: Word, negated: Word): boolean {
  if (!forbids(ban) || ban.clause.negations > 0 || !negated.negated) return false;
  const denied = keysOf(negated.clause.words);
  return !denied.has(ban.key) && ban.clause.words.some(({ key }) => denied.has(key));
}

/** The surest way in which the evidence contradicts a claim. A word `around` it that agrees as well clears the claim. */
export function findConflict(
  claim: readonly Word[],
  evidence: readonly Word[],
  nearest: readonly Word[] = [],
): Conflict | undefined {
  const claimed = keysOf(claim);
  const around = [...new Set([...evidence, ...nearest])];
  const restated = new Set(
    claim
      .filter((word) =>
        evidence.some(
          (other) => isNegatedOpposite(word, other) || isSameBan(word, other) || isSameBan(other, word),
        ),
      )
      .map(({ clause }) => clause),
  );
  const conflicts = claim.flatMap(
    (word) =>
      (word.kind === 'number' ? numberConflict(word, evidence, around) : undefined) ??
      (word.kind === 'name' || word.kind === 'identifier'
        ? nameConflict(word, evidence, claimed)
        : undefined) ??
      (restated.has(word.clause) ? undefined : polarityConflict(word, evidence, around)) ??
      [],
  );
  const negated = claim.find(({ negated, clause }) => negated && !clause.supposes && !restated.has(clause));
  if (negated && evidence.every(({ clause }) => clause.negations === 0))
    conflicts.push(conflictOf(negated, undefined, `The source does not negate "${negated.text}".`));
  return conflicts.sort((a, b) => b.fit - a.fit)[0];
}
