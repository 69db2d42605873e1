import { isListed, type Word } from './words.ts';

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
  const bar = Math.max(least, ...agreeing.map((other) => CLEARLY * fit(word, other)));
  return rivals.find((rival) => {
    const own = fit(word, rival);
    const standsFor = (other: Word): boolean =>
      other !== word &&
      other.key === rival.key &&
      !opposes(other, rival) &&
      CLEARLY * fit(other, rival) >= own;
    return own > bar && !nearby(word).some(standsFor);
  });
}

export function sameQuantity(a: Word, b: Word): boolean {
  return a.key === b.key && (!a.unit || !b.unit || a.unit === b.unit);
}

function numberConflict(word: Word, evidence: readonly Word[]): string | undefined {
  const agreeing = evidence.filter((other) => sameQuantity(word, other));
  const rivals = evidence.filter(
    (other) => other.kind === 'number' && other.key !== word.key && other.unit === word.unit,
  );
  // "One" is more often a pronoun than a count.
  const isPronoun = /^one$/i.test(word.text);
  const rival = displacedBy(word, agreeing, rivals, isPronoun ? SAME_MATTER : 0);
  if (rival) return `The source says "${rival.text}" here, not "${word.text}".`;
  // A number nearly alone in its sentence, as in a table's row, takes its subject from the sentences around it.
  const belongs = agreeing.some((other) => other.among.length <= 2 || fit(word, other) > 0);
  return belongs || isPronoun ? undefined : `The source does not give "${word.text}" for this.`;
}

function nameConflict(
  word: Word,
  evidence: readonly Word[],
  claimed: ReadonlySet<string>,
): string | undefined {
  const agreeing = evidence.filter(({ key }) => key === word.key);
  if (agreeing.length === 0) return undefined;
  const isAlike = ({ kind, text }: Word): boolean =>
    kind === word.kind || (word.kind === 'name' && kind === 'plain' && /^\p{Lu}/u.test(text));
  const isBeside = (rival: Word): boolean =>
    agreeing.some(
      (own) =>
        own.clause === rival.clause ||
        (own.among === rival.among && isListed(own) && own.clause.words.length === 1),
    );
  const rivals = evidence.filter((other) => isAlike(other) && !claimed.has(other.key) && !isBeside(other));
  const rival = displacedBy(word, agreeing, rivals, SAME_WORDING);
  return rival ? `The source says this of "${rival.text}", not of "${word.text}".` : undefined;
}

function isReversal(a: Word, b: Word): boolean {
  return a.reverses === b.key || b.reverses === a.key;
}

function opposes(a: Word, b: Word): boolean {
  const negationDiffers = (a.negated || b.negated) && a.clause.negations !== b.clause.negations;
  if (a.key === b.key && a.side === b.side) return negationDiffers;
  return a.key === b.key && !a.exclusive ? true : !negationDiffers;
}

function polarityConflict(word: Word, evidence: readonly Word[]): string | undefined {
  const related = evidence.filter((other) => other.key === word.key || isReversal(word, other));
  const rival = displacedBy(
    word,
    related.filter((other) => !opposes(word, other)),
    related.filter((other) => opposes(word, other)),
    SAME_MATTER,
  );
  if (!rival) return undefined;
  return rival.key !== word.key || rival.side !== word.side
    ? `The source says "${rival.text}", the opposite of "${word.text}".`
    : `The source ${word.negated ? 'does not negate' : 'negates'} "${word.text}".`;
}

/** "Not disabled" says "enabled", and "not safe" says "unsafe". */
export function isNegatedOpposite(a: Word, b: Word): boolean {
  return ((a.key === b.key && a.side !== b.side) || isReversal(a, b)) && !opposes(a, b);
}

/** How the words of the evidence contradict a claim, as an objection. */
export function findConflict(claim: readonly Word[], evidence: readonly Word[]): string | undefined {
  const claimed = new Set(claim.map(({ key }) => key));
  const restated = new Set(
    claim
      .filter((word) => evidence.some((other) => isNegatedOpposite(word, other)))
      .map(({ clause }) => clause),
  );
  for (const word of claim) {
    const conflict =
      (word.kind === 'number' ? numberConflict(word, evidence) : undefined) ??
      (word.kind === 'name' || word.kind === 'identifier'
        ? nameConflict(word, evidence, claimed)
        : undefined) ??
      (restated.has(word.clause) ? undefined : polarityConflict(word, evidence));
    if (conflict) return conflict;
  }
  const negated = claim.find(({ negated, clause }) => negated && !restated.has(clause));
  return negated && evidence.every(({ clause }) => clause.negations === 0)
    ? `The source does not negate "${negated.text}".`
    : undefined;
}
