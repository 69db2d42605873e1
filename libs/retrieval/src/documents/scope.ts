import type { Caller, Filter } from '@shirabe/contracts';
import { collectionAdmits, groupsAdmit, type Database, type Tables } from '@shirabe/database';
import { expressionBuilder, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';

/** The documents that one request may see. Every read of documents or passages starts from one. */
export interface Scope {
  caller: Caller;
  service: string;
  collectionId?: number;
  filter?: Filter;
}

function passesFilter({
  metadata = {},
  source,
  modified_after,
  modified_before,
}: Filter): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'versions'>();
  const conditions: Expression<SqlBool>[] = Object.entries(metadata).map(([key, wanted]) =>
    eb.exists(
      eb
        .selectFrom('version_metadata')
        .select('version_metadata.key')
        .whereRef('version_metadata.version_id', '=', 'versions.id')
        .where('version_metadata.key', '=', key)
        .where(
          'version_metadata.value',
          'in',
          [wanted].flat().map((value) => JSON.stringify(value)),
        ),
    ),
  );
  if (source) conditions.push(eb('versions.source', '=', source));
  if (modified_after) conditions.push(eb('versions.modified_at', '>', modified_after));
  if (modified_before) conditions.push(eb('versions.modified_at', '<', modified_before));
  return eb.and(conditions);
}

type Joined = 'versions' | 'documents' | 'collections';

/** Current versions in scope, joined to their documents and collections. Both must admit the caller. */
export function versionsIn(db: Database, scope: Scope): SelectQueryBuilder<Tables, Joined, object> {
  const { caller, service, collectionId, filter = {} } = scope;
  const versions = db
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .innerJoin('collections', 'collections.id', 'versions.collection_id')
    .where('versions.state', '=', 'current')
    .where('collections.service', '=', service)
    .where(collectionAdmits(caller))
    .where(groupsAdmit(caller, 'document_groups'))
    .where(groupsAdmit(caller, 'version_groups'))
    .where(passesFilter(filter));
  return collectionId === undefined ? versions : versions.where('documents.collection_id', '=', collectionId);
}

export function passagesIn(
  db: Database,
  scope: Scope,
): SelectQueryBuilder<Tables, Joined | 'passages', object> {
  return versionsIn(db, scope).innerJoin('passages', 'passages.version_id', 'versions.id');
}
