import { ShirabeError, type Caller } from '@shirabe/contracts';
import { expressionBuilder, type Expression, type Selectable, type SqlBool } from 'kysely';
import type { Database, Tables } from './tables.ts';

// The one catalogue of collections. RAG services write it; any service reads it here, so that a collection
// is known to exist even while its service is down.

export type CollectionRow = Selectable<Tables['collections']>;

/** True of a row of `collections` that is not deleted and that names no group, or one of the caller's. */
export function collectionAdmits(caller: Caller): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'collections'>();
  const live = eb('collections.deleted_at', 'is', null);
  if (caller.role === 'admin') return live;
  const groups = eb
    .selectFrom('collection_groups')
    .select('collection_groups.name')
    .whereRef('collection_id', '=', 'collections.id');
  const shared =
    caller.groups.length > 0 ? [eb.exists(groups.where('collection_groups.name', 'in', caller.groups))] : [];
  return live.and(eb.or([eb.not(eb.exists(groups)), ...shared]));
}

function noSuchCollection(name: string): ShirabeError {
  return new ShirabeError('not_found', `There is no collection "${name}". GET /v1/collections lists them.`);
}

/** The named collections, or all, in name order. One that the caller may not read does not exist. */
export async function findCollections(
  db: Database,
  caller: Caller,
  names?: readonly string[],
): Promise<CollectionRow[]> {
  const all = db.selectFrom('collections').selectAll().where(collectionAdmits(caller)).orderBy('name');
  const found = await (names ? all.where('name', 'in', names) : all).execute();
  const missing = names?.find((name) => !found.some((row) => row.name === name));
  if (missing !== undefined) throw noSuchCollection(missing);
  return found;
}

export async function findCollection(db: Database, caller: Caller, name: string): Promise<CollectionRow> {
  const [collection] = await findCollections(db, caller, [name]);
  if (!collection) throw noSuchCollection(name);
  return collection;
}

/** Every RAG service that has ever started on this database. */
export async function ragServices(db: Database): Promise<string[]> {
  const rows = await db.selectFrom('rag_services').select('name').orderBy('name').execute();
  return rows.map(({ name }) => name);
}
