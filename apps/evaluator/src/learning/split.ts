import { hash } from 'node:crypto';
import { capInfluence } from './influence.ts';
import type { Rated } from './learner.ts';

export interface Stored extends Rated {
  /**
   * What earlier optimisations did with it. One that was `spent` was held out or went into a release: the first
   * would let a candidate be retried until it passed by luck, and the second would favour the live release.
   */
  use: 'new' | 'seen' | 'spent';
}

export interface Split {
  learning: Rated[];
  heldOut: Rated[];
  capped: number;
}

export const FEWEST_QUESTIONS = 12;
/** A gain grows with the one part and its interval narrows with the other, so halves show it most surely. */
const HELD_OUT_SHARE = 0.5;

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function tooLittle(ratings: number, questions: number, capped: number): string {
  return [
    `Too little new feedback to learn from and test on: it takes ratings of ${FEWEST_QUESTIONS} different questions that no optimisation has seen.`,
    `Among ${counted(ratings, 'rating')} there ${questions === 1 ? 'is' : 'are'} ${questions}, with near-duplicates counted once.`,
    ...(capped > 0
      ? [
          `${counted(capped, 'rating')} did not count, as no caller but an admin may give more than learning.caller_share of them.`,
        ]
      : []),
    'Rate more answers, and name the documents that do answer.',
  ].join(' ');
}

/** Holds out whole groups of near-duplicates that were never a test before. Gives the reason if there are too few. */
export function splitFeedback(feedback: Stored[], seed: string, callerShare: number): Split | string {
  const groupsWith = (isMeant: (one: Stored) => boolean) =>
    new Set(feedback.filter(isMeant).map(({ group }) => group));
  const { kept, capped } = capInfluence(feedback, callerShare);
  const groups = new Set(kept.map(({ group }) => group));
  const unseen = groups.difference(groupsWith(({ use }) => use !== 'new'));
  if (unseen.size < FEWEST_QUESTIONS) return tooLittle(feedback.length, unseen.size, capped);

  const fresh = [...groups.difference(groupsWith(({ use }) => use === 'spent'))]
    .map((group) => ({ group, lot: hash('sha256', `${seed} ${group}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const held = new Set(fresh.slice(0, Math.ceil(HELD_OUT_SHARE * fresh.length)).map(({ group }) => group));
  return {
    learning: kept.filter(({ group }) => !held.has(group)),
    heldOut: kept.filter(({ group }) => held.has(group)),
    capped,
  };
}
