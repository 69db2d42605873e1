import { coverage, quotesFor } from '../agents/loop/excerpts.ts';
import { fitPassages, writeAnswer } from '../agents/writer.ts';
import type { ReadPassage } from '../services/library.ts';
import { WEB_QUERY_CHARACTERS } from '../services/tools/web-search.ts';
import type { DraftSentence } from '../state/answer-state.ts';
import type { WebState } from '../state/web-state.ts';
import { checkDraft, maySend, sendDraft } from './drafts.ts';
import type { Node, NodeContext } from './node.ts';
import { asPassage } from './web-pages.ts';

/** The run may pause here for approval, and this then runs again. */
export const searchWeb: Node<WebState> = async ({ question }, { tools, actions, transcript }) => {
  // The documents may well tell, if a service was down. And with no evaluator, nothing from the web could be checked.
  const isServiceDown = transcript.outcome.degraded.some(
    ({ component, code }) => code === 'unavailable' && !component.endsWith('_model'),
  );
  if (!tools.webSearch || isServiceDown) return {};

  const query = question.slice(0, WEB_QUERY_CHARACTERS).toWellFormed();
  const done = await actions.perform('web_search', tools.webSearch, { query });
  if (done.status === 'failed')
    transcript.degrade({ component: 'web_search', code: 'tool_failed', detail: done.detail });
  if (done.status !== 'done') {
    await transcript.step(
      'search_web',
      done.status === 'failed' ? 'The web search failed' : 'The web search was rejected',
    );
    return {};
  }
  const pages = done.output;
  await transcript.step(
    'search_web',
    `Found ${pages.length} ${pages.length === 1 ? 'page' : 'pages'} on the web`,
    {
      queries: [...new Set([...transcript.outcome.queries, done.input.query])],
    },
  );
  return { pages };
};

function write(
  question: string,
  all: ReadPassage[],
  { chat }: NodeContext,
): Promise<DraftSentence[] | 'no_answer' | undefined> {
  return chat.attempt(async (model) => {
    const brief = { question, passages: all, sent: [], objections: [] };
    let draft: DraftSentence[] = [];
    for await (const written of writeAnswer(model, {
      ...brief,
      passages: all.slice(0, fitPassages(model, brief)),
    })) {
      if (written === 'no_answer') return written;
      draft = written === 'discard' ? [] : [...draft, written];
    }
    return draft;
  });
}

function quote(question: string, passages: ReadPassage[], { tuning }: NodeContext): DraftSentence[] {
  const near = passages
    .map((passage, place) => ({
      ...passage,
      place,
      evidence: coverage(question, `${passage.title} ${passage.text}`),
    }))
    .filter(({ evidence }) => evidence > tuning.evidence.answer_at);
  return quotesFor(question, near).map(({ place, ...quoted }) => ({ ...quoted, cites: [place] }));
}

/** Writes from the pages, or else quotes them. Either way, only what the evaluator passes is sent. */
export const answerFromWeb: Node<WebState> = async ({ question, pages }, context) => {
  const { evaluator, transcript } = context;
  const passages = pages.map(asPassage);
  async function send(draft: DraftSentence[]): Promise<void> {
    const supported = (await checkDraft(draft, passages, question, evaluator)).filter(
      ({ verdict }) => verdict?.supported,
    );
    if (maySend(supported, transcript)) await sendDraft(supported, passages, transcript);
  }

  const written = await write(question, passages, context);
  if (Array.isArray(written)) await send(written);
  if (written !== 'no_answer' && !transcript.hasAnswer()) await send(quote(question, passages, context));
  if (!transcript.hasAnswer()) {
    await transcript.step('answer_from_web', 'The pages do not answer');
    return { result: 'unanswered' };
  }
  await transcript.step('answer_from_web', 'Answered from the web', { status: 'answered' });
  return { result: 'answered' };
};
