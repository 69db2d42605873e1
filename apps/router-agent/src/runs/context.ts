import { findCollections } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { History, NodeContext } from '../nodes/node.ts';
import type { Router } from '../router.ts';
import { Actions, type Ledger } from '../services/actions.ts';
import { Chat } from '../services/chat.ts';
import { Evaluator } from '../services/evaluator.ts';
import { Library } from '../services/library.ts';
import type { Transcript } from '../services/transcript.ts';
import { underRelease } from './release.ts';
import type { Brief } from './store.ts';

/** What the nodes of a graph work with, under the permissions of the call's caller. */
export async function nodeContext(
  router: Router,
  brief: Pick<Brief, 'request' | 'tuning' | 'release'>,
  history: History,
  call: Call,
  transcript: Transcript,
  ledger?: Ledger,
): Promise<NodeContext> {
  const { db, clients, settings } = router;
  const { request, release } = brief;
  const { tuning, learned } = await underRelease(db, brief, call.caller);
  const collections = await findCollections(db, call.caller, request.collections);
  const chat = new Chat(router.chat, call, tuning, transcript, learned);
  const degrade = transcript.degrade.bind(transcript);
  return {
    tuning,
    transcript,
    history,
    generalKnowledge: settings.answer.general_knowledge,
    library: new Library({
      clients,
      collections,
      call,
      tuning,
      release,
      filter: request.filter,
      degrade,
      used: (model) => transcript.used(model),
    }),
    evaluator: new Evaluator(router.evaluator, call, tuning, transcript, chat),
    chat,
    tools: router.tools,
    actions: new Actions(call.signal, transcript, ledger),
  };
}
