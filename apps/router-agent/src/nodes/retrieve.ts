import { withoutNearDuplicates } from '../agents/assessor.ts';
import type { Query, Result } from '../state/answer-state.ts';
import type { Node, NodeContext } from './node.ts';

async function lookUp(query: Query, { library, tuning }: NodeContext): Promise<Query> {
  // Twice what an answer can use leaves enough once near-duplicates are dropped.
  const found = await library.search(query.collections ?? [], {
    query: query.text,
    added: query.added,
    k: 2 * tuning.answer.passages,
  });
  const results = found.map(({ collection, service, weights, matches }): Result => ({
    collection,
    weights,
    matches: withoutNearDuplicates(matches, tuning.answer.passages).map(
      ({ passage, evidence, alone, matched }) => ({ id: passage.id, service, evidence, alone, matched }),
    ),
  }));
  return { ...query, results };
}

export const retrieve: Node = async (state, context) => {
  const { transcript } = context;
  const queries = await Promise.all(
    state.queries.map(async (query) => (query.results ? query : lookUp(query, context))),
  );
  const tried = queries.map(({ text, added }) => (added ? `${text} ${added}` : text));
  const found = queries.flatMap(({ results = [] }) => results.flatMap(({ matches }) => matches)).length;
  await transcript.step('retrieve', `Found ${found} ${found === 1 ? 'passage' : 'passages'}`, {
    queries: [...new Set([...transcript.outcome.queries, ...tried])],
  });
  return { queries };
};
