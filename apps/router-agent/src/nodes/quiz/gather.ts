import { ShirabeError, type QuizInput } from '@shirabe/contracts';
import { sortBy } from 'es-toolkit';
import { factsIn, spread } from '../../agents/quiz/facts.ts';
import { fillInQuestions } from '../../agents/quiz/fill-in.ts';
import type { PassageRef } from '../../state/answer-state.ts';
import type { QuizState } from '../../state/quiz-state.ts';
import type { Node, NodeContext } from '../node.ts';
import { materialOf } from './material.ts';

const PASSAGES_A_QUESTION = 3;
const FEWEST_PASSAGES = 12;
const MOST_COLLECTIONS = 3;

async function ofDocument(
  document: NonNullable<QuizInput['document']>,
  { library }: NodeContext,
): Promise<PassageRef[]> {
  if (typeof document !== 'string') return library.outline(document.collection, document.document_id);
  const slash = document.indexOf('/');
  return library.outline(document.slice(0, slash), document.slice(slash + 1));
}

/** The passages that are about the topic, best first, then those that follow the best. */
async function onTopic(topic: string, k: number, { library, tuning }: NodeContext): Promise<PassageRef[]> {
  const probes = sortBy(await library.probe(topic), [({ evidence }) => -evidence]).slice(0, MOST_COLLECTIONS);
  const found = await library.search(
    probes.map(({ collection }) => collection),
    { query: topic, k },
  );
  const matches = sortBy(
    found.flatMap(({ service, matches: own }) => own.map((match) => ({ ...match, service }))),
    [({ evidence }) => -evidence],
  ).filter(({ evidence }) => evidence >= tuning.evidence.answer_at);
  const best = matches[0]?.passage;
  if (!best) {
    if (library.unreached().length === 0) return [];
    const detail = `I could not reach the documents in ${library.unreached().join(', ')}. Ask for the quiz again.`;
    throw new ShirabeError('unavailable', detail);
  }
  const ids = new Set(matches.map(({ passage }) => passage.id));
  const outline = await library.outline(best.collection, best.document_id);
  const at = outline.findIndex(({ id }) => id === best.id);
  // A section's later passages are about its subject without naming it again.
  const following = outline.slice(at + 1, at + 3).filter(({ id }) => !ids.has(id));
  return [...matches.map(({ passage, service }) => ({ id: passage.id, service })), ...following].slice(0, k);
}

export const gather: Node<QuizState> = async ({ input }, context) => {
  const most = Math.max(FEWEST_PASSAGES, input.count * PASSAGES_A_QUESTION);
  const passages = input.document
    ? spread(await ofDocument(input.document, context), most)
    : input.topic
      ? await onTopic(input.topic, most, context)
      : [];
  const found = factsIn(await materialOf({ input, passages }, context));
  const facts = found.length;
  await context.transcript.step('gather', `Found ${facts} ${facts === 1 ? 'fact' : 'facts'} to ask about`);
  if (facts >= input.count) return { passages, goodFor: null };
  // The refusal names a number to ask for, and not every fact has something to hide.
  const goodFor = context.chat.isAvailable() ? facts : fillInQuestions(found, input, () => true).length;
  return { passages, goodFor };
};
