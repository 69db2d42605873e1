import { adminCaller, defaultTuning, withChanges } from '@shirabe/contracts';
import { findCollection, type Database } from '@shirabe/database';
import { toSearched, type Searched, type Searches } from '@shirabe/evaluator/learning/searches';
import { PULLED_AMONG } from '@shirabe/language';
import type { Embedder } from '@shirabe/models';
import { indexesOf } from '@shirabe/retrieval/indexes/records';
import { openVectorStores } from '@shirabe/retrieval/indexes/stores';
import { aboutEmbedding } from '@shirabe/retrieval/search/query-vector';
import { search } from '@shirabe/retrieval/search/search';

/** A collection's real searches under the defaults, each made once however many trials ask for it. */
export async function cachedSearches(
  db: Database,
  embedder: Embedder,
  collection: string,
): Promise<Searches> {
  const state = await embedder.settled();
  if (state.status !== 'ready') throw new Error('The default embedding model could not be loaded.');
  const { id, service } = await findCollection(db, adminCaller, collection);
  const index = (await indexesOf(db, id)).find(({ made_by }) => made_by === state.model.id);
  const scope = { caller: adminCaller, service, collectionId: id };
  const stores = await openVectorStores();
  const known = new Map<string, Searched>();

  return {
    tuning: defaultTuning,
    async search({ question: query }, _, { vector_weight: to = defaultTuning.retrieval.vector_weight } = {}) {
      const key = `${to} ${query}`;
      const cached = known.get(key);
      if (cached) return cached;
      const tuning = withChanges(defaultTuning, [{ kind: 'vector_weight', collection, from: to, to }]);
      const embedded = { ...state.model, index, vector: await embedder.embedQuery(query) };
      const request = { scope, collection, query, embedded, tuning, k: PULLED_AMONG, with_embedding: true };
      const searched = toSearched({
        ...(await search(db, stores, request)),
        ...aboutEmbedding(embedded, request),
      });
      known.set(key, searched);
      return searched;
    },
  };
}
