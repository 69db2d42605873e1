import type { Caller, Source } from '@shirabe/contracts';
import { batches, collectionAdmits, documentAdmits, type Database } from '@shirabe/database';

export async function presentVersions(
  db: Database,
  service: string,
  caller: Caller,
  keys: readonly number[],
): Promise<Source[]> {
  const found: Source[] = [];
  for (const batch of batches(keys)) {
    const rows = await db
      .selectFrom('documents')
      .innerJoin('collections', 'collections.id', 'documents.collection_id')
      .select(['documents.key as document_key', 'documents.version'])
      .where('documents.key', 'in', batch)
      .whereRef('documents.version', '>', 'documents.erased_version')
      .where(collectionAdmits(caller))
      .where(documentAdmits(caller))
      .execute();
    found.push(...rows.map((row) => ({ service, ...row })));
  }
  return found;
}
