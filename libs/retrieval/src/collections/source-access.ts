import type { Caller } from '@shirabe/contracts';
import { documentAdmits, type Database } from '@shirabe/database';

/** Of a source that is not wholly a caller's to see: all but its last error, which may name a document, or nothing. */
export type SourceView = 'part' | 'hidden';

/**
 * A source is hidden unless the caller claimed it or may read one of its documents: an empty one may be about to
 * get restricted ones. Those that hide nothing are left out.
 */
export async function sourceViews(
  db: Database,
  caller: Caller,
  collectionId: number,
  names?: readonly string[],
): Promise<Map<string, SourceView>> {
  const views = new Map<string, SourceView>();
  if (caller.role === 'admin' || names?.length === 0) return views;
  const sources = db
    .selectFrom('sources')
    .select(['name', 'subject'])
    .where('collection_id', '=', collectionId);
  const versions = db
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .select((eb) => [
      'versions.source',
      eb.fn.countAll<number>().as('held'),
      eb.fn.countAll<number>().filterWhere(documentAdmits(caller)).as('readable'),
    ])
    .where('versions.collection_id', '=', collectionId)
    .where('versions.state', '!=', 'retired')
    .groupBy('versions.source');
  const counted = await (names ? versions.where('versions.source', 'in', names) : versions).execute();
  const counts = new Map(counted.map((row) => [row.source, row]));

  for (const { name, subject } of await (names ? sources.where('name', 'in', names) : sources).execute()) {
    const { held = 0, readable = 0 } = counts.get(name) ?? {};
    if (readable === 0 && subject !== caller.subject) views.set(name, 'hidden');
    else if (readable < held) views.set(name, 'part');
  }
  return views;
}
