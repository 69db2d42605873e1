import { questionKeywords } from '@shirabe/language';
import { restateFollowUp } from '../agents/contextualizer.ts';
import { askOnward } from '../agents/continuer.ts';
import { smallTalk } from '../agents/conversationalist.ts';
import { carrySubject, drawsOnAnswers, leansOnLast, sharedTopic } from '../agents/follow-ups.ts';
import { chooseByProbes } from '../agents/router.ts';
import { splitQuestion } from '../agents/splitter.ts';
import type { Node, NodeContext } from './node.ts';

interface Reading {
  question: string;
  carried?: string[];
  /** What to search for, if it is more than the question. */
  query?: string;
}

/** A longer question says enough by itself. */
const LONGEST_FOLLOW_UP = 400;
const PASSAGES_SEEN = 5;

/** What the question finds by itself, in the likeliest collection. */
async function findAlone(question: string, { library, tuning }: NodeContext) {
  const { collections } = chooseByProbes(question, await library.probe(question), tuning.routing);
  const [ranked] = await library.search(collections.slice(0, 1), { query: question, k: PASSAGES_SEEN });
  if (!ranked) return { found: [], isAnswerable: false };
  const { collection, service, matches } = ranked;
  const passages = await library.passages(matches.map(({ passage }) => ({ id: passage.id, service })));
  const enough = tuning.collections[collection]?.answer_at ?? tuning.evidence.answer_at;
  return {
    found: matches.flatMap(({ matched }, at) => {
      const passage = passages[at];
      return passage
        ? [{ matched, source: passage.source, text: `${passage.context}\n${passage.text}` }]
        : [];
    }),
    isAnswerable: matches.some(({ evidence }) => evidence >= enough),
  };
}

async function readWithoutModel(
  question: string,
  lastQuestion: string,
  context: NodeContext,
): Promise<Reading> {
  const { turns } = context.history;
  const onward = askOnward(question, turns);
  if (onward) return { question: onward };
  const leans = leansOnLast(question);
  if (leans === 'does') return carrySubject(question, lastQuestion);
  if (question.length > LONGEST_FOLLOW_UP || splitQuestion(question).length > 1) return { question };

  const { found, isAnswerable } = await findAlone(question, context);
  if (leans === 'may' && !isAnswerable) return carrySubject(question, lastQuestion);
  const topic = sharedTopic(question, lastQuestion, turns, found);
  if (!topic) return { question };
  context.transcript.read([topic.found.source]);
  const added = topic.words.join(' ');
  const own = questionKeywords(question);
  // Carried words oblige a passage to hold most of the question's own, which one that answers by meaning may not.
  const byMeaning = isAnswerable && topic.found.matched.length < own.length;
  return {
    question,
    // Search gives less weight to what follows a question's first line.
    query: `${question}\n(${added})`,
    carried: byMeaning ? [] : questionKeywords(added).filter((keyword) => !own.includes(keyword)),
  };
}

async function read(asked: string, context: NodeContext): Promise<Reading> {
  const { history, chat, transcript } = context;
  if (history.lastQuestion === undefined) return { question: asked };
  const restated = await chat.attempt((model) => restateFollowUp(model, asked, history.turns));
  const reading =
    restated === undefined
      ? await readWithoutModel(asked, history.lastQuestion, context)
      : { question: restated };
  // Inheriting always would make one deleted document erase every later turn of a thread.
  if (drawsOnAnswers(reading.question, asked, history.turns)) transcript.read(history.sources);
  return reading;
}

/** A fork may start with queries that its caller chose. They are searched for, whatever the question is read as. */
export const contextualize: Node = async ({ question: asked, queries: chosen }, context) => {
  const isChosen = chosen.length > 0;
  const topic = (isChosen ? undefined : smallTalk(asked)) ?? 'documents';
  const reading: Reading = topic === 'documents' ? await read(asked, context) : { question: asked };
  const { question, carried = [], query } = isChosen ? { question: reading.question } : reading;
  const sought = query ?? question;
  await context.transcript.step(
    'contextualize',
    sought === asked ? 'The question stands alone' : `Read as "${sought}"`,
    { standalone: question },
  );
  return {
    question,
    carried,
    topic,
    queries: isChosen ? chosen : (query ? [query] : splitQuestion(question)).map((text) => ({ text })),
  };
};
