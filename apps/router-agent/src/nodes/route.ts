import { chooseByModel, chooseByProbes } from '../agents/router.ts';
import type { Query } from '../state/answer-state.ts';
import type { Node, NodeContext } from './node.ts';

async function routeQuery(
  query: Query,
  { library, chat, tuning }: NodeContext,
): Promise<{ query: Query; reason: string }> {
  const options = await library.probe(query.text);
  const choice = chooseByProbes(query.text, options, tuning.routing);
  if (query.widened) {
    return {
      query: { ...query, collections: choice.widened },
      reason: `${choice.reason} The search was widened.`,
    };
  }
  const chosen = choice.unsure
    ? await chat.attempt((model) => chooseByModel(model, query.text, options))
    : undefined;
  const { collections, reason } = chosen ?? choice;
  return { query: { ...query, collections }, reason };
}

export const route: Node = async ({ topic, queries }, context) => {
  if (topic !== 'documents') {
    const reason =
      topic === 'greeting' ? 'A greeting needs no documents.' : 'The question is about the conversation.';
    await context.transcript.step('route', reason, { route: { collections: [], reason } });
    return {};
  }

  const routed = await Promise.all(
    queries.map(async (query) => (query.answerable ? { query, reason: '' } : routeQuery(query, context))),
  );
  const collections = [...new Set(routed.flatMap(({ query }) => query.collections ?? []))];
  const reason = [...new Set(routed.map((one) => one.reason))].join(' ').trim();
  await context.transcript.step('route', reason, { route: { collections, reason } });
  return { queries: routed.map(({ query }) => query) };
};
