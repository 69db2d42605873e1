import type { Caller, JobFailure, Page, PageQuery, SourceChanges, SourceDocument } from '@shirabe/contracts';
import {
  batches,
  documentAdmits,
  readCursor,
  toPage,
  type CollectionRow,
  type Database,
} from '@shirabe/database';
import { retireVersions } from '../ingestion/accept.ts';
import { eraseDocuments } from './deletion.ts';

/** One source's documents, as far as one caller may read them. */
export interface SourceScope {
  caller: Caller;
  collection: CollectionRow;
  source: string;
}

/** The source's last write of each document, unless someone else's has since taken its place or is about to. */
function lastWrites(db: Database, { caller, collection, source }: SourceScope) {
  return db
    .selectFrom('documents')
    .innerJoin('versions', 'versions.document_key', 'documents.key')
    .where('documents.collection_id', '=', collection.id)
    .where('versions.source', '=', source)
    .where('versions.state', '!=', 'retired')
    .where(documentAdmits(caller))
    .where((outer) =>
      outer.not(
        outer.exists(
          outer
            .selectFrom('versions as later')
            .select('later.id')
            .whereRef('later.document_key', '=', 'documents.key')
            .whereRef('later.sequence', '>', 'versions.sequence')
            .where('later.state', '!=', 'retired')
            .where((eb) => eb('later.state', '!=', 'shelved').or('later.source', '=', source)),
        ),
      ),
    );
}

export async function listSourceDocuments(
  db: Database,
  scope: SourceScope,
  { cursor, limit }: PageQuery,
): Promise<Page<SourceDocument>> {
  const rows = await lastWrites(db, scope)
    .select(['documents.key', 'documents.id', 'state', 'digest', 'encoding', 'url'])
    .select(['modified_at', 'job_id', 'failure'])
    .where('documents.id', '>', readCursor(cursor) ?? '')
    .orderBy('documents.id')
    .limit(limit + 1)
    .execute();
  const { items, next_cursor } = toPage(rows, limit, ({ id }) => id);
  const keys = items.map(({ key }) => key);
  const groups = Map.groupBy(
    await db.selectFrom('document_groups').selectAll().where('document_key', 'in', keys).execute(),
    ({ document_key }) => document_key,
  );
  return {
    items: items.map(({ key, state, failure, ...row }) => ({
      ...row,
      state: state === 'current' || state === 'pending' ? state : failure ? 'failed' : 'unfinished',
      groups: groups.get(key)?.map(({ name }) => name) ?? [],
      failure: failure === null ? null : (JSON.parse(failure) as JobFailure),
    })),
    next_cursor,
  };
}

/** Deletes the source's documents, or these of them. Where its write never took another's place, only that write goes. */
export async function deleteSourceDocuments(
  trx: Database,
  scope: SourceScope,
  ids?: string[],
): Promise<void> {
  const all = lastWrites(trx, scope).select(['documents.key', 'versions.id', 'versions.state']);
  for (const batch of batches(await (ids ? all.where('documents.id', 'in', ids) : all).execute())) {
    const shelved = batch.filter(({ state }) => state === 'shelved');
    const beneath = await trx
      .selectFrom('versions')
      .select(['document_key', 'source'])
      .where(
        'document_key',
        'in',
        shelved.map(({ key }) => key),
      )
      .where('state', '=', 'current')
      .execute();
    const others = new Set(
      beneath.flatMap((held) => (held.source === scope.source ? [] : held.document_key)),
    );
    await retireVersions(trx, shelved);
    const own = batch.map(({ key }) => key).filter((key) => !others.has(key));
    await eraseDocuments(trx, scope.collection.service, own);
  }
}

export async function changeSourceDocuments(
  trx: Database,
  scope: SourceScope,
  { deleted, redated }: SourceChanges,
): Promise<void> {
  await deleteSourceDocuments(trx, scope, deleted);
  for (const { id, modified_at } of redated) {
    const last = lastWrites(trx, scope).select('versions.id').where('documents.id', '=', id);
    await trx.updateTable('versions').set({ modified_at }).where('id', 'in', last).execute();
  }
}
