import type { ExplainRequest, ragMessages, StepEvent } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { z } from 'zod';
import { answerGraph } from '../graphs/answer.ts';
import { compile } from '../graphs/graph.ts';
import type { Router } from '../router.ts';
import { nodeContext } from '../runs/context.ts';
import { givenHistory } from '../runs/history.ts';
import type { RagClients } from '../services/library.ts';
import { blankOutcome, Transcript } from '../services/transcript.ts';
import type { AnswerUpdate } from '../state/answer-state.ts';

export type Search = { collection: string; query: string } & z.infer<typeof ragMessages.search.reply>;

/** What the answer graph was seen to do. */
export interface Trial {
  searches: Search[];
  /** What each node returned, in order. */
  updates: AnswerUpdate[];
  steps: StepEvent[];
  transcript: Transcript;
  /** How many of the chosen passages the chat model was shown, if one wrote. */
  shown?: number;
}

/** The same services, with each search asked for its stages and noted. */
function watched(clients: RagClients, searches: Search[]): RagClients {
  return (service) => {
    const rag = clients(service);
    return {
      ...rag,
      async search(request, call) {
        const found = await rag.search({ ...request, explain: true }, call);
        const query = [request.query, request.added].filter(Boolean).join(' ');
        searches.push({ ...found, collection: request.collection, query });
        return found;
      },
    };
  };
}

/** Runs the real answer graph, and stores nothing: no thread, run or checkpoint. */
export async function tryQuestion(
  router: Router,
  asked: Pick<ExplainRequest, 'question' | 'collections' | 'filter' | 'history'>,
  call: Call,
  release: string | undefined,
): Promise<Trial> {
  const { question, collections, filter, history = [] } = asked;
  const trial: Trial = {
    searches: [],
    updates: [],
    steps: [],
    transcript: new Transcript(blankOutcome(), ({ event, data }, _, sources) => {
      if (event !== 'step') return Promise.resolve();
      // A step names a source for each passage that it is derived from, and writing comes before any quoting.
      if (data.node === 'generate' && context.chat.isAvailable()) trial.shown ??= sources.length;
      trial.steps.push(data);
      return Promise.resolve();
    }),
  };
  const context = await nodeContext(
    { ...router, clients: watched(router.clients, trial.searches) },
    { request: { question, collections, filter }, tuning: router.settings.tuning, release },
    givenHistory(history),
    call,
    trial.transcript,
  );
  // In this mode, `invoke` gives every update by its node's name, in place of the last state.
  const updates = (await compile(answerGraph).invoke(answerGraph.start(question), {
    context: { run: context },
    signal: call.signal,
    recursionLimit: answerGraph.recursionLimit,
    streamMode: 'updates',
  })) as Record<string, AnswerUpdate | undefined>[];
  trial.updates = updates.flatMap((byNode) => Object.values(byNode).flatMap((update) => update ?? []));
  return trial;
}
