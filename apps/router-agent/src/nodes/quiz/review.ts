import { examine, faultsOfForm } from '../../agents/quiz/examiner.ts';
import { gist } from '../../agents/quiz/facts.ts';
import type { DraftQuestion, QuizState } from '../../state/quiz-state.ts';
import type { Node } from '../node.ts';
import { isStanding } from './compose.ts';
import { materialOf } from './material.ts';

const MOST_ATTEMPTS = 4;

export function isRepeat(a: DraftQuestion, b: DraftQuestion): boolean {
  const isSame = (part: 'question' | 'answer' | 'explanation') => gist(a[part]) === gist(b[part]);
  return isSame('question') || (isSame('answer') && isSame('explanation'));
}

/** Has the evaluator check the new questions. One that can't be shown at all is dropped, with its objection. */
export const review: Node<QuizState> = async (state, context) => {
  const { input, attempts } = state;
  const material = await materialOf(state, context);
  const drafts = state.drafts.filter((draft) => draft.objections);
  const objections: string[] = [];

  for (const draft of state.drafts.filter((one) => !one.objections)) {
    const excerpt = material[draft.source];
    const faults = faultsOfForm(draft);
    if (!excerpt) faults.push('It names no source.');
    if (drafts.some((other) => isStanding(other) && isRepeat(draft, other)))
      faults.push('It was asked already.');
    if (excerpt && faults.length === 0) {
      const found = await examine(draft, excerpt, (request) => context.evaluator.check(request));
      // With no evaluator, only a question that is cut from its source may stand.
      if (found || draft.span) drafts.push({ ...draft, objections: [], ...found });
      faults.push(...(found?.objections ?? []));
    }
    objections.push(...faults.map((fault) => `"${draft.question}": ${fault}`));
  }

  const passed = drafts.filter(isStanding).length;
  if (passed < input.count)
    objections.push(`${input.count} questions are needed, and ${passed} have passed.`);
  const detail = context.evaluator.isAvailable()
    ? `${passed} of ${input.count} passed`
    : 'There is no evaluator to check them';
  await context.transcript.step('review', detail);
  return {
    drafts,
    objections,
    mayTryAgain: state.mayTryAgain && passed < input.count && attempts < MOST_ATTEMPTS,
  };
};
