import type { Caller, Filter, ragMessages } from '@shirabe/contracts';
import { findCollection, findCollections, type CollectionRow } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import type { Rag } from '../rag.ts';
import { compare, shareBeyondReach } from './languages.ts';
import { loadPassages } from './passages.ts';
import { rerankCloseCall } from './rerank.ts';
import type { Searcher } from './searcher.ts';

type SearchApi = Pick<
  Api<typeof ragMessages>,
  'probe' | 'search' | 'languages' | 'compare' | 'passages' | 'spell'
>;

/** The messages that only read passages. Each does so under the caller's scope. */
export function searchHandlers(rag: Rag, searcher: Searcher): SearchApi {
  const { db, service } = rag;
  const scopeOf = (caller: Caller, { id }: CollectionRow, filter?: Filter) => ({
    caller,
    service,
    collectionId: id,
    filter,
  });

  return {
    async probe({ collections, filter, ...lookup }, { caller }) {
      const rows = await findCollections(db, caller, collections);
      return searcher.probe(rows, (row) => ({
        ...lookup,
        collection: row.name,
        scope: scopeOf(caller, row, filter),
      }));
    },
    async search({ filter, ...request }, { caller, signal }) {
      const row = await findCollection(db, caller, request.collection);
      const scope = scopeOf(caller, row, filter);
      if (!rag.reranker) return searcher.search(row, { ...request, scope });
      const k = Math.max(request.k, request.tuning.retrieval.reranking.passages);
      const found = await searcher.search(row, { ...request, scope, k });
      const reranked = await rerankCloseCall(rag.reranker, found, request, signal);
      return { ...reranked, matches: reranked.matches.slice(0, request.k) };
    },
    async languages({ collections, filter, query }, { caller }) {
      const rows = await findCollections(db, caller, collections);
      const shares = rows.map(async (row) => {
        const share = await shareBeyondReach(rag, row, scopeOf(caller, row, filter), query);
        return share === undefined ? [] : [{ collection: row.name, beyond_reach: share }];
      });
      return (await Promise.all(shares)).flat();
    },
    compare: async ({ collection, query, texts }, { caller }) =>
      compare(rag, await findCollection(db, caller, collection), query, texts),
    passages: async ({ ids }, { caller }) =>
      (await loadPassages(db, { caller, service }, ids)).map(({ passage }) => passage),
    async spell({ collections, words }, { caller }) {
      const rows = await findCollections(db, caller, collections);
      return (await searcher.spell(rows.map((row) => ({ scope: scopeOf(caller, row), words })))).flat();
    },
  };
}
