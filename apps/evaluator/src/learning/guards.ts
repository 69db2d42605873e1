import type { Comparison, Rehearsal } from '@shirabe/contracts';
import { uniqBy } from 'es-toolkit';
import { judgeGuard } from './gate.ts';
import type { Paired, Rated, RatedDocument } from './learner.ts';
import { wantsAnswer } from './thresholds.ts';

const MOST_REHEARSED = 200;

/** Undefined when the budget allows no more. */
export type Rehearse = (rated: Rated) => Promise<{ live: Rehearsal; candidate: Rehearsal } | undefined>;

/** An abstention claims nothing. An answer must be supported, and not rest only on documents that the rating turned down. */
function isGrounded({ status, supported, cited }: Rehearsal, { right, wrong }: Rated): boolean {
  if (status !== 'answered') return true;
  const isAmong = (documents: RatedDocument[]) => (one: Rehearsal['cited'][number]) =>
    documents.some(
      ({ collection, document_id }) => collection === one.collection && document_id === one.document_id,
    );
  return supported && (right.length > 0 ? cited.some(isAmong(right)) : !cited.every(isAmong(wrong)));
}

/** Has the answer graph take the held-out questions under both releases, with all the candidate's changes at once. */
export async function checkGuards(heldOut: Rated[], rehearse: Rehearse): Promise<Comparison[]> {
  const questions = uniqBy(heldOut.filter(({ agent }) => agent === 'answer').reverse(), ({ group }) => group);
  const grounding: Paired[] = [];
  const abstention: Paired[] = [];
  for (const rated of questions.slice(0, MOST_REHEARSED)) {
    const both = await rehearse(rated);
    if (!both) break;
    const paired = (holds: (rehearsal: Rehearsal) => boolean): Paired => ({
      group: rated.group,
      live: Number(holds(both.live)),
      candidate: Number(holds(both.candidate)),
    });
    grounding.push(paired((rehearsal) => isGrounded(rehearsal, rated)));
    const isWanted = wantsAnswer(rated);
    if (isWanted !== undefined)
      abstention.push(paired(({ status }) => (status !== 'abstained') === isWanted));
  }
  const isTried = grounding.length > 0 || questions.length === 0;
  return [
    judgeGuard(
      'grounding',
      'the share of replies with nothing unsupported or from the wrong documents',
      grounding,
    ),
    judgeGuard('abstention', 'the share of replies that answer or abstain as the rating asks', abstention),
  ].map((guard) => ({ ...guard, passed: guard.passed && isTried }));
}
