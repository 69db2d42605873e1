import type { Caller, Collection } from '@shirabe/contracts';
import { writersOf, type CollectionRow } from '@shirabe/database';
import { passagesIn, versionsIn } from '../documents/scope.ts';
import { chooseVectors, modelState } from '../indexes/choice.ts';
import type { Rag } from '../rag.ts';
import { progressOf } from '../upkeep/progress.ts';

async function describeVectors(
  rag: Rag,
  collection: CollectionRow,
  isEmpty: boolean,
): Promise<Collection['vectors']> {
  const state = modelState(rag, collection);
  const { wanted, whole } = await chooseVectors(rag, collection);
  const found = {
    store: whole?.index.store ?? rag.vectors.store,
    model: whole?.model.name ?? null,
    detail: null,
  };
  if (state.status === 'off') return { ...found, status: 'off' };
  if (state.status === 'unavailable') return { ...found, status: 'unavailable', detail: state.reason };
  return { ...found, status: isEmpty || progressOf({ wanted, whole }) === 'whole' ? 'ready' : 'building' };
}

/** The counts are of what the caller may read. */
export async function describeCollection(
  rag: Rag,
  caller: Caller,
  collection: CollectionRow,
): Promise<Collection> {
  const { db } = rag;
  const { id, name, description, service, embedding_model, encoding, created_at } = collection;
  const scope = { caller, service, collectionId: id };
  const count = db.fn.countAll<number>().as('count');
  const documents = await versionsIn(db, scope).select(count).executeTakeFirstOrThrow();
  const passages = await passagesIn(db, scope).select(count).executeTakeFirstOrThrow();
  const groups = await db
    .selectFrom('collection_groups')
    .select('name')
    .where('collection_id', '=', id)
    .orderBy('name')
    .execute();
  return {
    name,
    description,
    service,
    groups: groups.map((group) => group.name),
    writers: writersOf(collection),
    documents: documents.count,
    passages: passages.count,
    embedding_model,
    encoding,
    vectors: await describeVectors(rag, collection, passages.count === 0),
    created_at,
  };
}
