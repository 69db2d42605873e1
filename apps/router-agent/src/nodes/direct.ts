import { abstention, converse, greeting, recall } from '../agents/conversationalist.ts';
import type { Node } from './node.ts';

/** A reply that does not come from the documents, and is marked so. */
export const direct: Node = async ({ topic, question }, { chat, history, transcript }) => {
  if (topic !== 'greeting') transcript.read(history.sources);
  const reply =
    topic === 'greeting'
      ? greeting(question)
      : ((await chat.attempt((model) => converse(model, question, history.turns, topic === 'documents'))) ??
        (topic === 'conversation' ? recall(question, history.turns) : undefined));
  await transcript.step('direct', 'Replying without the documents', {
    status: reply === undefined ? 'abstained' : 'direct',
  });
  await transcript.say(reply ?? abstention(question, { unreached: [], searchedAny: true }));
  return {};
};
