import {
  ShirabeError,
  type Caller,
  type Page,
  type PageQuery,
  type SourceOrigin,
  type SourceSummary,
} from '@shirabe/contracts';
import { readCursor, toPage, type CollectionRow, type Database } from '@shirabe/database';
import { eraseDocuments } from '../documents/deletion.ts';
import { documentAdmits } from '../documents/scope.ts';

const columns = ['name', 'ref', 'last_success_at', 'last_error'] as const;

function documentsOf(db: Database, collectionId: number, source: string) {
  return db
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .select('documents.key')
    .distinct()
    .where('versions.collection_id', '=', collectionId)
    .where('versions.state', '!=', 'retired')
    .where('versions.source', '=', source);
}

/** A source's name starts its documents' ids, so two places with one name would replace each other's documents. */
export async function putSource(
  trx: Database,
  { id }: CollectionRow,
  name: string,
  { ref, moved }: SourceOrigin,
): Promise<SourceSummary> {
  const held = await trx
    .selectFrom('sources')
    .select('ref')
    .where('collection_id', '=', id)
    .where('name', '=', name)
    .executeTakeFirst();
  if (held && held.ref !== ref && !moved && (await documentsOf(trx, id, name).limit(1).executeTakeFirst())) {
    const detail = `The source "${name}" already stands for ${held.ref}. Give ${ref} another name (--name), or confirm that the source has moved there (--moved).`;
    throw new ShirabeError('conflict', detail);
  }
  return trx
    .insertInto('sources')
    .values({ collection_id: id, name, ref })
    .onConflict((conflict) => conflict.columns(['collection_id', 'name']).doUpdateSet({ ref }))
    .returning(columns)
    .executeTakeFirstOrThrow();
}

export async function listSources(
  db: Database,
  { id }: CollectionRow,
  { cursor, limit }: PageQuery,
): Promise<Page<SourceSummary>> {
  const rows = await db
    .selectFrom('sources')
    .select(columns)
    .where('collection_id', '=', id)
    .where('name', '>', readCursor(cursor) ?? '')
    .orderBy('name')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, ({ name }) => name);
}

/** Deletes the documents that it added, as far as the caller may. */
export async function deleteSource(
  trx: Database,
  caller: Caller,
  { id, service }: CollectionRow,
  name: string,
): Promise<void> {
  const source = await trx
    .deleteFrom('sources')
    .where('collection_id', '=', id)
    .where('name', '=', name)
    .returning('name')
    .executeTakeFirst();
  if (!source) throw new ShirabeError('not_found', `There is no source "${name}" in this collection.`);
  const documents = await documentsOf(trx, id, name).where(documentAdmits(caller)).execute();
  await eraseDocuments(
    trx,
    service,
    documents.map(({ key }) => key),
  );
}
