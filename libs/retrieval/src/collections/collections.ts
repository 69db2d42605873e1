import {
  ShirabeError,
  type Caller,
  type Collection,
  type CollectionPatch,
  type NewCollection,
} from '@shirabe/contracts';
import { endJob, type CollectionRow, type Database } from '@shirabe/database';
import { eraseDocuments } from '../documents/deletion.ts';
import { passagesIn, versionsIn } from '../documents/scope.ts';
import { ensureKeywordIndex } from '../indexes/records.ts';
import type { RagIdentity } from '../rag.ts';

/** Makes the service known. Only its very first start makes its collection, so deleting that one lasts. */
export async function registerService(trx: Database, { service, description }: RagIdentity): Promise<void> {
  const isNew = await trx
    .insertInto('rag_services')
    .values({ name: service })
    .onConflict((conflict) => conflict.doNothing())
    .returning('name')
    .executeTakeFirst();
  if (isNew) await insertCollection(trx, { name: service, service, description });
}

async function insertCollection(
  trx: Database,
  { groups, ...fields }: NewCollection,
): Promise<CollectionRow | undefined> {
  const collection = await trx
    .insertInto('collections')
    .values({ ...fields, created_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  if (collection) {
    await patchCollection(trx, collection, { groups });
    await ensureKeywordIndex(trx, collection.id);
  }
  return collection;
}

export async function createCollection(trx: Database, request: NewCollection): Promise<CollectionRow> {
  const collection = await insertCollection(trx, request);
  if (collection) return collection;
  throw new ShirabeError(
    'already_exists',
    `A collection named "${request.name}" exists. Add to it, or choose another name.`,
  );
}

export async function patchCollection(
  trx: Database,
  collection: CollectionRow,
  { description = collection.description, groups }: CollectionPatch,
): Promise<CollectionRow> {
  await trx.updateTable('collections').set({ description }).where('id', '=', collection.id).execute();
  if (groups) {
    await trx.deleteFrom('collection_groups').where('collection_id', '=', collection.id).execute();
    const rows = [...new Set(groups)].map((name) => ({ collection_id: collection.id, name }));
    if (rows.length > 0) await trx.insertInto('collection_groups').values(rows).execute();
  }
  return { ...collection, description };
}

/** The name is free at once. Upkeep removes the rows and indexes afterwards. */
export async function deleteCollection(trx: Database, { id, service }: CollectionRow): Promise<void> {
  await trx
    .updateTable('collections')
    .set({ deleted_at: new Date().toISOString() })
    .where('id', '=', id)
    .execute();
  const writing = await trx
    .selectFrom('versions')
    .select('job_id')
    .distinct()
    .where('collection_id', '=', id)
    .where('state', '=', 'pending')
    .execute();
  for (const { job_id } of writing) await endJob(trx, job_id, 'cancelled');
  await trx.updateTable('versions').set({ state: 'retired' }).where('collection_id', '=', id).execute();
  const documents = await trx.selectFrom('documents').select('key').where('collection_id', '=', id).execute();
  await eraseDocuments(
    trx,
    service,
    documents.map(({ key }) => key),
  );
}

/** The counts are of what the caller may read. */
export async function describeCollection(
  db: Database,
  caller: Caller,
  collection: CollectionRow,
): Promise<Collection> {
  const { id, name, description, service, created_at } = collection;
  const scope = { caller, service, collectionId: id };
  const count = db.fn.countAll<number>().as('count');
  const documents = await versionsIn(db, scope).select(count).executeTakeFirstOrThrow();
  const passages = await passagesIn(db, scope).select(count).executeTakeFirstOrThrow();
  const groups = await db
    .selectFrom('collection_groups')
    .select('name')
    .where('collection_id', '=', id)
    .execute();
  return {
    name,
    description,
    service,
    groups: groups.map((group) => group.name),
    documents: documents.count,
    passages: passages.count,
    created_at,
  };
}
