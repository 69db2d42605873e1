import { displacedBy, fit, opposes, sharedNeighbours } from './displacement.ts';
import { forbids } from './lexicon.ts';
import { isShortFor } from './names.ts';
import { isListed, keysOf, type Word } from './words.ts';

/** The fit from which two words are taken to be said of the same matter. */
const SAME_MATTER = 0.3;
/** Names often stand in for one another, so one displaces another only in nearly the same words. */
const SAME_WORDING = 0.7;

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
