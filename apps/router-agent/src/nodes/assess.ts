import { answeringFollowUp, assessResults, selectPassages } from '../agents/assessor.ts';
import type { Node } from './node.ts';

export const assess: Node = async (state, { tuning, transcript, library, chat, generalKnowledge }) => {
  const assessed = state.queries.map((query) => {
    const results = (query.results ?? []).map((result) => answeringFollowUp(result, state.carried));
    return { query, ...assessResults(results, tuning, { query: query.text, hasChat: chat.isAvailable() }) };
  });
  const passages = selectPassages(
    assessed.flatMap(({ useful }) => useful),
    tuning.answer.passages,
  );

  // What the search found outranks what the probe expected.
  const ranking = assessed.flatMap(({ ranking: names }) => names.map((name, place) => ({ name, place })));
  const searched = ranking.sort((a, b) => a.place - b.place).map(({ name }) => name);
  const evidence = assessed.map((one) => one.evidence.toFixed(2)).join(' and ');
  const verdict = assessed.every(({ answerable }) => answerable) ? 'enough to answer' : 'not enough';
  await transcript.step('assess', `Evidence ${evidence}: ${verdict}`, {
    route: { ...transcript.outcome.route, collections: [...new Set(searched)] },
  });

  const hasDocuments = state.queries.some(({ collections = [] }) => collections.length > 0);
  return {
    queries: assessed.map(({ query, answerable }) => ({ ...query, answerable })),
    passages: passages.map(({ id, service }) => ({ id, service })),
    canRewrite: state.canRewrite && hasDocuments && state.rewrites < tuning.answer.max_rewrites,
    mayUseGeneralKnowledge: generalKnowledge && chat.isAvailable() && library.unreached().length === 0,
  };
};
