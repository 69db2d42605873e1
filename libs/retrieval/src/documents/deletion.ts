import type { Caller, Source } from '@shirabe/contracts';
import { batches, documentAdmits, collectionAdmits, type Database } from '@shirabe/database';
import { overtakeWrites } from '../ingestion/accept.ts';
import { setGroups } from './attributes.ts';
import { noSuchDocument } from './documents.ts';

/** Leaves tombstones, so that no write accepted earlier can bring the documents back, and logs the deletions. */
export async function eraseDocuments(trx: Database, service: string, keys: readonly number[]): Promise<void> {
  for (const batch of batches(keys)) {
    await overtakeWrites(trx, batch);
    await trx.updateTable('versions').set({ state: 'retired' }).where('document_key', 'in', batch).execute();
    await setGroups(
      trx,
      batch.map((key) => ({ key, groups: [] })),
    );
    const erased = await trx
      .updateTable('documents')
      .set((eb) => ({ sequence: eb('sequence', '+', 1), erased_version: eb.ref('version') }))
      .where('key', 'in', batch)
      .returning(['key as document_key', 'version'])
      .execute();
    await trx
      .insertInto('deletions')
      .values(erased.map((row) => ({ ...row, service })))
      .execute();
  }
}

/** A document whose first write is queued or shelved can be deleted too. */
export async function deleteDocument(
  trx: Database,
  caller: Caller,
  collection: { id: number; service: string },
  id: string,
): Promise<void> {
  const document = await trx
    .selectFrom('documents')
    .innerJoin('versions', 'versions.document_key', 'documents.key')
    .select('documents.key')
    .where('documents.collection_id', '=', collection.id)
    .where('documents.id', '=', id)
    .where('versions.state', '!=', 'retired')
    .where(documentAdmits(caller))
    .executeTakeFirst();
  if (!document) throw noSuchDocument(id);
  await eraseDocuments(trx, collection.service, [document.key]);
}

export function deletionsAfter(
  db: Database,
  service: string,
  after: number,
): Promise<(Source & { sequence: number })[]> {
  return db
    .selectFrom('deletions')
    .selectAll()
    .where('service', '=', service)
    .where('sequence', '>', after)
    .orderBy('sequence')
    .limit(500)
    .execute();
}

/** A replaced version is not withdrawn: what was said from it stays true of that version. */
export async function withdrawnSources(
  db: Database,
  caller: Caller,
  sources: readonly Source[],
): Promise<Source[]> {
  const erasedUpTo = new Map<number, number>();
  for (const batch of batches(sources)) {
    const readable = await db
      .selectFrom('documents')
      .innerJoin('collections', 'collections.id', 'documents.collection_id')
      .select(['documents.key', 'documents.erased_version'])
      .where(
        'documents.key',
        'in',
        batch.map(({ document_key }) => document_key),
      )
      .where(collectionAdmits(caller))
      .where(documentAdmits(caller))
      .execute();
    for (const { key, erased_version } of readable) erasedUpTo.set(key, erased_version);
  }
  return sources.filter(({ document_key, version }) => version <= (erasedUpTo.get(document_key) ?? Infinity));
}
