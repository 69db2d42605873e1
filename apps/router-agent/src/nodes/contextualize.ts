import { carrySubject, restateFollowUp } from '../agents/contextualizer.ts';
import { smallTalk } from '../agents/conversationalist.ts';
import { splitQuestion } from '../agents/splitter.ts';
import type { Node } from './node.ts';

export const contextualize: Node = async ({ question: asked }, { history, chat, transcript }) => {
  const topic = smallTalk(asked) ?? 'documents';
  const { turns, lastQuestion } = history;
  let standalone = { question: asked, carried: [] as string[] };

  if (topic === 'documents' && lastQuestion !== undefined) {
    const restated = await chat.attempt((model) => {
      transcript.read(history.sources);
      return restateFollowUp(model, asked, turns);
    });
    standalone =
      restated === undefined ? carrySubject(asked, lastQuestion) : { question: restated, carried: [] };
  }

  const { question } = standalone;
  await transcript.step(
    'contextualize',
    question === asked ? 'The question stands alone' : `Read as "${question}"`,
    {
      standalone: question,
    },
  );
  return { ...standalone, topic, queries: splitQuestion(question).map((text) => ({ text })) };
};
