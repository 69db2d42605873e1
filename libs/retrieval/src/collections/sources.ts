import {
  ShirabeError,
  type Page,
  type PageQuery,
  type SourceOrigin,
  type SourceSummary,
  type SyncReport,
} from '@shirabe/contracts';
import { readCursor, toPage, type Database, type Tables } from '@shirabe/database';
import type { Selectable } from 'kysely';
import { deleteSourceDocuments, type SourceScope } from '../documents/of-source.ts';
import { sourceViews, type SourceView } from './source-access.ts';

const WITHHELD_ERROR = 'The error may name documents that you may not read. An admin can see it.';

/** A sync that dies reports nothing, so its silence is read here. */
function summariseSource(row: Selectable<Tables['sources']>, view?: SourceView): SourceSummary {
  const { name, ref, status, last_success_at, due_at } = row;
  const last_error = view === 'part' && row.last_error !== null ? WITHHELD_ERROR : row.last_error;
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

async function viewOf(
  db: Database,
  { caller, collection, source }: SourceScope,
): Promise<SourceView | undefined> {
  return (await sourceViews(db, caller, collection.id, [source])).get(source);
}

/** A source's name starts its documents' ids, so two places with one name would replace each other's documents. */
export async function putSource(
  trx: Database,
  scope: SourceScope,
  { ref, moved }: SourceOrigin,
): Promise<SourceSummary> {
  const { caller, source: name } = scope;
  const { id } = scope.collection;
  const view = await viewOf(trx, scope);
  if (view === 'hidden')
    throw new ShirabeError(
      'conflict',
      `The source name "${name}" is not available. Choose another (--name).`,
    );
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
  // Whoever syncs it must go on seeing it, should the sync empty it.
  const claim = { ref, subject: view === undefined ? caller.subject : undefined };
  const row = await trx
    .insertInto('sources')
    .values({ collection_id: id, name, ...claim })
    .onConflict((conflict) => conflict.columns(['collection_id', 'name']).doUpdateSet(claim))
    .returningAll()
    .executeTakeFirstOrThrow();
  return summariseSource(row, view);
}

/** The last sync's outcome stands until the next one has its own. */
export async function reportSync(
  trx: Database,
  scope: SourceScope,
  { status, error, due_in }: SyncReport,
): Promise<SourceSummary> {
  const { collection, source } = scope;
  const view = await viewOf(trx, scope);
  if (view === 'hidden') throw noSuchSource(source);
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
  return summariseSource(row, view);
}

export async function listSources(
  db: Database,
  { caller, collection: { id } }: Omit<SourceScope, 'source'>,
  { cursor, limit }: PageQuery,
): Promise<Page<SourceSummary>> {
  const views = await sourceViews(db, caller, id);
  const hidden = [...views].flatMap(([name, view]) => (view === 'hidden' ? name : []));
  const rows = await db
    .selectFrom('sources')
    .selectAll()
    .where('collection_id', '=', id)
    .where('name', '>', readCursor(cursor) ?? '')
    .where('name', 'not in', hidden)
    .orderBy('name')
    .limit(limit + 1)
    .execute();
  return toPage(
    rows.map((row) => summariseSource(row, views.get(row.name))),
    limit,
    ({ name }) => name,
  );
}

/** Deletes the documents that it added, as far as the caller may. It stays for any that they may not read. */
export async function deleteSource(trx: Database, scope: SourceScope): Promise<void> {
  const view = await viewOf(trx, scope);
  const key = { collection_id: scope.collection.id, name: scope.source };
  const held = trx
    .selectFrom('sources')
    .select('name')
    .where((eb) => eb.and(key));
  if (view === 'hidden' || !(await held.executeTakeFirst())) throw noSuchSource(scope.source);
  await deleteSourceDocuments(trx, scope);
  if (view === undefined)
    await trx
      .deleteFrom('sources')
      .where((eb) => eb.and(key))
      .execute();
}
