import { ShirabeError } from '@shirabe/contracts';
import { abstention } from '../agents/conversationalist.ts';
import type { Node } from './node.ts';

export const abstain: Node = async ({ question, queries }, { library, transcript }) => {
  const unreached = library.unreached();
  const searchedAny = queries.some(({ results = [] }) => results.length > 0);
  if (unreached.length > 0 && !searchedAny) {
    const detail = `I could not reach the documents in ${unreached.join(', ')}. Check that their RAG service is running, then ask again.`;
    throw new ShirabeError('unavailable', detail);
  }
  await transcript.step('abstain', 'No passage answers the question', { status: 'abstained' });
  await transcript.say(abstention(question, { unreached, searchedAny }));
  return {};
};
