import {
  ShirabeError,
  type Page,
  type PageQuery,
  type SourceOrigin,
  type SourceSummary,
  type SyncReport,
} from '@shirabe/contracts';
import { readCursor, toPage, type CollectionRow, type Database, type Tables } from '@shirabe/database';
import type { Selectable } from 'kysely';
import { deleteSourceDocuments, type SourceScope } from '../documents/of-source.ts';

/** A sync that dies reports nothing, so its silence is read here. */
export function summariseSource(row: Selectable<Tables['sources']>): SourceSummary {
  const { name, ref, status, last_success_at, last_error, due_at } = row;
  const summary = { name, ref, status, last_success_at, last_error, due_at };
  if (due_at === null || due_at > new Date().toISOString()) return summary;
  const silence = status === 'syncing' ? 'A sync broke off, and no word came' : 'No sync came';
  const detail = `${silence} by ${due_at}. Check that "shirabe sync" runs and can reach the gateway.`;
  return {
    ...summary,
    status: 'stopped',
    last_error: last_error ? `${detail} Before: ${last_error}` : detail,
  };
}

function noSuchSource(name: string): ShirabeError {
  return new ShirabeError('not_found', `There is no source "${name}" in this collection.`);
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
  const anyDocument = trx
    .selectFrom('versions')
    .select('id')
    .where('collection_id', '=', id)
    .where('state', 'in', ['current', 'pending'])
    .where('source', '=', name)
    .limit(1);
  if (held && held.ref !== ref && !moved && (await anyDocument.executeTakeFirst())) {
    const detail = `The source "${name}" already stands for ${held.ref}. Give ${ref} another name (--name), or confirm that the source has moved there (--moved).`;
    throw new ShirabeError('conflict', detail);
  }
  const row = await trx
    .insertInto('sources')
    .values({ collection_id: id, name, ref })
    .onConflict((conflict) => conflict.columns(['collection_id', 'name']).doUpdateSet({ ref }))
    .returningAll()
    .executeTakeFirstOrThrow();
  return summariseSource(row);
}

/** The last sync's outcome stands until the next one has its own. */
export async function reportSync(
  trx: Database,
  { collection, source }: SourceScope,
  { status, error, due_in }: SyncReport,
): Promise<SourceSummary> {
  const row = await trx
    .updateTable('sources')
    .set({
      status,
      due_at: new Date(Date.now() + due_in * 1000).toISOString(),
      last_error: status === 'syncing' ? undefined : (error ?? null),
      last_success_at: status === 'ok' || status === 'partial' ? new Date().toISOString() : undefined,
    })
    .where('collection_id', '=', collection.id)
    .where('name', '=', source)
    .returningAll()
    .executeTakeFirst();
  if (!row) throw noSuchSource(source);
  return summariseSource(row);
}

export async function listSources(
  db: Database,
  { id }: CollectionRow,
  { cursor, limit }: PageQuery,
): Promise<Page<SourceSummary>> {
  const rows = await db
    .selectFrom('sources')
    .selectAll()
    .where('collection_id', '=', id)
    .where('name', '>', readCursor(cursor) ?? '')
    .orderBy('name')
    .limit(limit + 1)
    .execute();
  return toPage(rows.map(summariseSource), limit, ({ name }) => name);
}

/** Deletes the documents that it added, as far as the caller may. */
export async function deleteSource(trx: Database, scope: SourceScope): Promise<void> {
  const deleted = await trx
    .deleteFrom('sources')
    .where('collection_id', '=', scope.collection.id)
    .where('name', '=', scope.source)
    .returning('name')
    .executeTakeFirst();
  if (!deleted) throw noSuchSource(scope.source);
  await deleteSourceDocuments(trx, scope);
}
