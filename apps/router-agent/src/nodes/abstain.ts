import { ShirabeError } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import { abstention } from '../agents/conversationalist.ts';
import { languageObstacle } from '../agents/language-obstacle.ts';
import type { Node } from './node.ts';

export const abstain: Node = async ({ question, queries }, { library, transcript }) => {
  const unreached = library.unreached();
  const searchedAny = queries.some(({ results = [] }) => results.length > 0);
  if (unreached.length > 0 && !searchedAny) {
    const detail = `I could not reach the documents in ${unreached.join(', ')}. Check that their RAG service is running, then ask again.`;
    throw new ShirabeError('unavailable', detail);
  }
  // A chat model may have translated the question, and then both languages were searched.
  const isTranslated = queries.some(({ text }) => languageOf(text) !== languageOf(question));
  const obstacle = isTranslated ? undefined : languageObstacle(question, await library.languages(question));
  if (obstacle) transcript.degrade(obstacle.degraded);
  const notFound =
    obstacle?.isOnlyCause && unreached.length === 0
      ? undefined
      : abstention(question, { unreached, searchedAny });
  await transcript.step('abstain', 'No passage answers the question', { status: 'abstained' });
  await transcript.say([notFound, obstacle?.text].filter(Boolean).join(' '));
  return {};
};
