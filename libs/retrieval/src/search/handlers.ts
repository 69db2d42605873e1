import type { Caller, Filter, ragMessages } from '@shirabe/contracts';
import { findCollection, findCollections, type CollectionRow } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import type { Rag } from '../rag.ts';
import { loadPassages } from './passages.ts';
import type { Searcher } from './searcher.ts';

type SearchApi = Pick<Api<typeof ragMessages>, 'probe' | 'search' | 'passages' | 'spell'>;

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
      return Promise.all(
        rows.map((row) =>
          searcher.probe(row, { ...lookup, collection: row.name, scope: scopeOf(caller, row, filter) }),
        ),
      );
    },
    async search({ filter, ...request }, { caller }) {
      const row = await findCollection(db, caller, request.collection);
      return searcher.search(row, { ...request, scope: scopeOf(caller, row, filter) });
    },
    passages: async ({ ids }, { caller }) =>
      (await loadPassages(db, { caller, service }, ids)).map(({ passage }) => passage),
    async spell({ collections, words }, { caller }) {
      const rows = await findCollections(db, caller, collections);
      return (
        await Promise.all(rows.map((row) => searcher.spell({ scope: scopeOf(caller, row), words })))
      ).flat();
    },
  };
}
