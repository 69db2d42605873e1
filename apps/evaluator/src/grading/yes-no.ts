import { findConflict } from './conflicts.ts';
import { type Finding, passed, refused } from './finding.ts';
import { compare } from './overlap.ts';
import { closestSentences, type Source, supportOf } from './sources.ts';
import type { Standard } from './weighing.ts';
import type { Word } from './words.ts';

const OPENING = /^[\s*_]*(?:(yes|correct|はい|ええ)|no|いいえ)[*_]*(?:\s*[,.!:;—–、。！](?!\s*\d)|$)[\s*_]*/i;

export function readYesOrNo(sentence: string): { isYes: boolean; rest: string } | undefined {
  const match = OPENING.exec(sentence);
  return match ? { isYes: match[1] !== undefined, rest: sentence.slice(match[0].length) } : undefined;
}

/** "Yes" claims what the question says, and "No" that a source sentence on the same matter contradicts it. */
export function checkYesOrNo(
  isYes: boolean,
  question: readonly Word[],
  sources: readonly Source[],
  standard: Standard,
): { finding: Finding; isContradicted: boolean } {
  const open = {
    finding: refused('A bare yes or no cannot be checked here; say in full what the source says.'),
    isContradicted: false,
  };
  // English and Japanese answer a negative question in opposite ways.
  if (question.some(({ negated }) => negated)) return open;
  const [closest] = closestSentences(question, sources);
  if (!closest || question.some(({ key, kind }) => kind !== 'number' && !closest.keys.has(key))) return open;
  const isSo = findConflict(question, closest.words) === undefined;
  if (isSo && !compare(question, sources, standard).supported) return open;
  return isSo === isYes
    ? { finding: passed(1, supportOf([closest])), isContradicted: false }
    : { finding: refused(`The source's answer is ${isSo ? 'yes' : 'no'}.`), isContradicted: true };
}
