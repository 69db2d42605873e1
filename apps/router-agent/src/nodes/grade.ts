import type { AnswerState, AnswerUpdate, DraftSentence } from '../state/answer-state.ts';
import { checkDraft, maySend, sendDraft, uncitedQueries } from './drafts.ts';
import type { Node, NodeContext } from './node.ts';

function objectionsTo(draft: DraftSentence[], isRelevant: boolean): string[] {
  const unsupported = draft
    .filter(({ verdict }) => !verdict?.supported)
    .map(({ text, verdict }) => `"${text}": ${verdict?.objection ?? 'The passages do not say this.'}`);
  return unsupported.length > 0 || isRelevant
    ? unsupported
    : ['The reply did not answer the question from the passages.'];
}

async function settle(
  state: AnswerState,
  { library, evaluator, chat, transcript, tuning }: NodeContext,
): Promise<[string, AnswerUpdate]> {
  const { question, quotesOnly, drafts } = state;
  if (state.result === 'unanswered') return ['The passages do not answer', {}];

  const passages = await library.passages(state.passages);
  const draft = await checkDraft(state.draft, passages, question, evaluator);
  if (quotesOnly && !evaluator.isAvailable()) {
    // A quote is supported by its nature, so it is the one thing that may go out unchecked.
    await sendDraft(draft, passages, transcript);
    return ['Sent the quotes unchecked', { result: transcript.hasAnswer() ? 'answered' : 'unanswered' }];
  }

  const supported = draft.filter(({ verdict }) => verdict?.supported);
  const isRelevant = maySend(supported, transcript);
  const objections = objectionsTo(draft, isRelevant);
  if (
    objections.length > 0 &&
    !quotesOnly &&
    evaluator.isAvailable() &&
    chat.isAvailable() &&
    drafts <= tuning.answer.max_regenerations
  ) {
    return [
      `Sent back with ${objections.length} ${objections.length === 1 ? 'objection' : 'objections'}`,
      { objections },
    ];
  }

  if (isRelevant) await sendDraft(supported, passages, transcript);
  if (transcript.hasAnswer()) {
    if (!quotesOnly && uncitedQueries(state, passages, transcript).length > 0) {
      return ['A part of the question was left out', { quotesOnly: true }];
    }
    const dropped = draft.length - supported.length;
    return [
      dropped > 0 ? `Dropped ${dropped} unsupported, and kept the rest` : 'Every sentence is supported',
      { result: 'answered' },
    ];
  }
  return quotesOnly
    ? ['The quotes do not answer', { result: 'unanswered' }]
    : ['Nothing written passed', { quotesOnly: true }];
}

export const grade: Node = async (state, context) => {
  const [detail, update] = await settle(state, context);
  const isAnswered = update.result === 'answered';
  const open = state.queries.filter(({ answerable }) => !answerable).map(({ text }) => `"${text}"`);
  // After a model's rephrasing, the queries are several tries at one thing, not parts of the question.
  if (isAnswered && open.length > 0 && !state.rephrased) {
    context.transcript.degrade({
      component: 'documents',
      code: 'partly_answered',
      detail: `Found no answer to ${open.join(' or ')}.`,
    });
  }
  await context.transcript.step('grade', detail, isAnswered ? { status: 'answered' } : {});
  return { ...update, draft: [] };
};
