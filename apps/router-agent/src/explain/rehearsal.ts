import { requireRole, ShirabeError, type Rehearsal, type RehearsalRequest } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { ChatModel } from '@shirabe/models';
import type { Router } from '../router.ts';
import { tryQuestion } from './trial.ts';

function limited(chat: ChatModel, most: number): ChatModel {
  let made = 0;
  return {
    name: chat.name,
    maxInputTokens: chat.maxInputTokens,
    stream(...request) {
      if (++made > most) throw new ShirabeError('model_failed', 'The rehearsal has used its chat calls.');
      return chat.stream(...request);
    },
  };
}

/** Answers a question as its asker would get it under some release, for the optimiser. Nothing is stored. */
export async function rehearse(router: Router, request: RehearsalRequest, call: Call): Promise<Rehearsal> {
  const { question, release, model_calls, as } = request;
  requireRole(call.caller, 'admin');
  const { transcript } = await tryQuestion(
    {
      ...router,
      chat: router.chat && model_calls > 0 ? limited(router.chat, model_calls) : undefined,
      // The grader's own calls could not be held to the limit from here.
      evaluator: {
        ...router.evaluator,
        check: (asked, at) => router.evaluator.check({ ...asked, model_ms: 0 }, at),
      },
    },
    { question },
    { ...call, caller: as },
    release,
  );
  const { status, citations, grade, usage, degraded } = transcript.outcome;
  return {
    status,
    cited: citations.map(({ collection, document_id }) => ({ collection, document_id })),
    supported: grade?.supported ?? true,
    model_calls: usage.model_calls,
    degraded,
  };
}
