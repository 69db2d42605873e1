import {
  ShirabeError,
  type Document,
  type DocumentSummary,
  type Metadata,
  type Page,
  type PageQuery,
} from '@shirabe/contracts';
import { readCursor, toPage, type Database } from '@shirabe/database';
import { versionsIn, type Scope } from './scope.ts';

export function noSuchDocument(id: string): ShirabeError {
  return new ShirabeError(
    'not_found',
    `There is no document "${id}" in this collection. If it was just sent, wait for its job.`,
  );
}

function summaries(db: Database, scope: Scope) {
  return versionsIn(db, scope)
    .select([
      'documents.key',
      'documents.id',
      'documents.version',
      'versions.source',
      'versions.url',
      'versions.metadata',
    ])
    .select((eb) => [
      eb.fn.coalesce('versions.title', 'documents.id').as('title'),
      eb.fn.coalesce('versions.modified_at', 'versions.created_at').as('modified_at'),
    ]);
}

type SummaryRow = Omit<DocumentSummary, 'metadata' | 'groups'> & { key: number; metadata: string };

async function toSummary(db: Database, { key, metadata, ...row }: SummaryRow): Promise<DocumentSummary> {
  const groups = await db
    .selectFrom('document_groups')
    .select('name')
    .where('document_key', '=', key)
    .orderBy('name')
    .execute();
  return { ...row, metadata: JSON.parse(metadata) as Metadata, groups: groups.map(({ name }) => name) };
}

export async function listDocuments(
  db: Database,
  scope: Scope,
  { cursor, limit }: PageQuery,
): Promise<Page<DocumentSummary>> {
  const rows = await summaries(db, scope)
    .where('documents.id', '>', readCursor(cursor) ?? '')
    .orderBy('documents.id')
    .limit(limit + 1)
    .execute();
  const { items, next_cursor } = toPage(rows, limit, ({ id }) => id);
  return { items: await Promise.all(items.map((row) => toSummary(db, row))), next_cursor };
}

export async function getDocument(db: Database, scope: Scope, id: string): Promise<Document> {
  const found = await summaries(db, scope)
    .innerJoin('version_texts', 'version_texts.version_id', 'versions.id')
    .select('version_texts.text')
    .where('documents.id', '=', id)
    .executeTakeFirst();
  if (!found) throw noSuchDocument(id);
  const { text, ...row } = found;
  return { ...(await toSummary(db, row)), text };
}

export async function getFile(
  db: Database,
  scope: Scope,
  id: string,
): Promise<{ file_id: string; file_name: string | null }> {
  const file = await versionsIn(db, scope)
    .select(['versions.file_id', 'versions.file_name'])
    .where('documents.id', '=', id)
    .executeTakeFirst();
  if (!file) throw noSuchDocument(id);
  return file;
}
