import { ragAddress, ShirabeError, type CollectionPatch, type NewCollection } from '@shirabe/contracts';
import { endJob, type CollectionRow, type Database } from '@shirabe/database';
import { eraseDocuments } from '../documents/deletion.ts';
import { ensureKeywordIndex } from '../indexes/records.ts';
import type { Rag, RagIdentity } from '../rag.ts';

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
  { groups, writers, ...fields }: NewCollection,
): Promise<CollectionRow | undefined> {
  const collection = await trx
    .insertInto('collections')
    .values({ ...fields, created_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  if (!collection) return undefined;
  await ensureKeywordIndex(trx, collection.id);
  return patchCollection(trx, collection, { groups, writers });
}

export function checkModelName(
  { embedders: { names } }: Rag,
  { embedding_model: name }: CollectionPatch,
): void {
  if (name === undefined || names.includes(name)) return;
  throw new ShirabeError(
    'invalid_request',
    `embedding_model: there is no model "${name}". Choose from ${names.join(', ')}, or add it under embedding_models in the config file.`,
  );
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
  { description = collection.description, groups, writers, ...fields }: CollectionPatch,
): Promise<CollectionRow> {
  if (groups) {
    await trx.deleteFrom('collection_groups').where('collection_id', '=', collection.id).execute();
    const rows = [...new Set(groups)].map((name) => ({ collection_id: collection.id, name }));
    if (rows.length > 0) await trx.insertInto('collection_groups').values(rows).execute();
  }
  return trx
    .updateTable('collections')
    .set({ description, writers: writers && JSON.stringify([...new Set(writers)]), ...fields })
    .where('id', '=', collection.id)
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** The name is free at once. Upkeep removes the rows and indexes afterwards. */
export async function deleteCollection(trx: Database, { id, service }: CollectionRow): Promise<void> {
  await trx
    .updateTable('collections')
    .set({ deleted_at: new Date().toISOString() })
    .where('id', '=', id)
    .execute();
  const working = await trx
    .selectFrom('jobs')
    .select('id')
    .where('owner', '=', ragAddress(service))
    .where('status', 'in', ['queued', 'running'])
    .where('payload', '=', JSON.stringify(id))
    .execute();
  for (const job of working) await endJob(trx, job.id, 'cancelled');
  await trx.updateTable('versions').set({ state: 'retired' }).where('collection_id', '=', id).execute();
  const documents = await trx.selectFrom('documents').select('key').where('collection_id', '=', id).execute();
  await eraseDocuments(
    trx,
    service,
    documents.map(({ key }) => key),
  );
}
