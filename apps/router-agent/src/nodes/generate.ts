import { quoteOnward } from '../agents/continuer.ts';
import { withMeanings } from '../agents/quotable.ts';
import { quoteSentences } from '../agents/quoter.ts';
import { fitPassages, writeAnswer } from '../agents/writer.ts';
import type { AnswerState, AnswerUpdate, DraftSentence, Query } from '../state/answer-state.ts';
import { checkDraft, maySend, sendDraft, uncitedQueries, type Passages } from './drafts.ts';
import type { Node, NodeContext } from './node.ts';

async function quotable({ text, results = [] }: Query, passages: Passages, { library }: NodeContext) {
  const lists = results.map(({ collection, weights, matches }) => {
    const found = matches.flatMap(({ id, evidence }, rank) => {
      const place = passages.findIndex((passage) => passage?.id === id);
      const passage = passages[place];
      return passage
        ? [{ place, text: passage.text, context: passage.context, evidence, rank, weights }]
        : [];
    });
    return withMeanings(text, found, (texts) => library.compare(collection, text, texts));
  });
  return { text, passages: (await Promise.all(lists)).flat() };
}

async function quote(state: AnswerState, passages: Passages, context: NodeContext): Promise<DraftSentence[]> {
  const { transcript, tuning, history } = context;
  const asked = await Promise.all(
    uncitedQueries(state, passages, transcript).map((query) => quotable(query, passages, context)),
  );
  const quotes =
    quoteOnward(
      state.question,
      history.turns,
      asked.flatMap((part) => part.passages),
    ) ?? quoteSentences(asked, state.carried, tuning.quoting);
  transcript.read(quotes.flatMap(({ place }) => passages[place]?.source ?? []));
  return quotes.map(({ text, gap, place, span }) => ({ text, gap, cites: [place], span }));
}

/** Sends sentences as they pass. From the first that doesn't, the rest is left in the draft for `grade`. */
async function write(
  state: AnswerState,
  all: Passages,
  context: NodeContext,
): Promise<AnswerUpdate | undefined> {
  const { chat, evaluator, transcript } = context;
  const { question, objections } = state;
  const brief = { question, objections, sent: transcript.sentences(), passages: all };
  let draft: DraftSentence[] = [];
  let passages = all;

  const ending = await chat.attempt(async (model) => {
    passages = all.slice(0, fitPassages(model, brief));
    transcript.read(passages.flatMap((passage) => passage?.source ?? []));
    await transcript.step(
      'generate',
      state.drafts === 0 ? 'Writing from the passages' : "Writing again, with the grader's objections",
    );
    for await (const written of writeAnswer(model, { ...brief, passages })) {
      if (written === 'no_answer') return written;
      const isBlocked = draft.some(({ verdict }) => !verdict?.supported);
      draft = written === 'discard' ? [] : [...draft, written];
      if (written === 'discard' || isBlocked) continue;

      draft = await checkDraft(draft, passages, question, evaluator);
      if (!evaluator.isAvailable()) break;
      // An uncited sentence waits for a cited one: it may yet turn out to be the model's reasoning.
      if (
        written.cites.length > 0 &&
        draft.every(({ verdict }) => verdict?.supported) &&
        maySend(draft, transcript)
      ) {
        await sendDraft(draft, passages, transcript);
        draft = [];
      }
    }
    return 'written';
  });

  if (ending === 'no_answer') return { draft: [], result: transcript.hasAnswer() ? 'open' : 'unanswered' };
  if (ending === undefined || !evaluator.isAvailable())
    return transcript.hasAnswer() ? { draft: [] } : undefined;
  // A number past the passages shown is made up, even if a passage that was left out has it.
  return { draft: await checkDraft(draft, passages, question, evaluator), drafts: state.drafts + 1 };
}

export const generate: Node = async (state, context) => {
  const passages = await context.library.passages(state.passages);
  const written = state.quotesOnly ? undefined : await write(state, passages, context);
  if (written) return written;

  const draft = await quote(state, passages, context);
  await context.transcript.step('generate', 'Quoting the sentences that answer');
  return { draft, quotesOnly: true };
};
