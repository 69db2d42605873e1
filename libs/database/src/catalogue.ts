import { requireRole, ShirabeError, type Caller } from '@shirabe/contracts';
import { expressionBuilder, type Expression, type Selectable, type SqlBool } from 'kysely';
import { groupsAdmit } from './groups.ts';
import type { Database, Tables } from './tables.ts';

// The one catalogue of collections. RAG services write it; any service reads it here, so that a collection
// is known to exist even while its service is down.

export type CollectionRow = Selectable<Tables['collections']>;

/** True of a row of `collections` that is not deleted and that names no group, or one of the caller's. */
export function collectionAdmits(caller: Caller): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'collections'>();
  return eb('collections.deleted_at', 'is', null).and(groupsAdmit(caller, 'collection_groups'));
}

function noSuchCollection(name: string): ShirabeError {
  return new ShirabeError(
    'not_found',
    `There is no collection "${name}". Check the name against the list of collections.`,
  );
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

export function writersOf({ writers }: CollectionRow): string[] {
  return JSON.parse(writers) as string[];
}

/** A collection that names its writers takes no others, but for admins. Naming a reader doesn't make them one. */
export function mayWrite(caller: Caller, collection: CollectionRow): boolean {
  const writers = writersOf(collection);
  const isNamed = writers.some((name) => name === caller.subject || caller.groups.includes(name));
  return caller.role === 'admin' || (caller.role === 'writer' && (writers.length === 0 || isNamed));
}

export function requireWriter(caller: Caller, collection: CollectionRow): void {
  requireRole(caller, 'writer');
  if (mayWrite(caller, collection)) return;
  throw new ShirabeError(
    'forbidden',
    `"${collection.name}" names its writers, and you are not among them. Ask an admin to add you.`,
  );
}

/** The groups that some collection or document is restricted to. */
export async function groupsInUse(db: Database): Promise<string[]> {
  const rows = await db
    .selectFrom('collection_groups')
    .select('name')
    .union(db.selectFrom('document_groups').select('name'))
    .execute();
  return rows.map(({ name }) => name);
}

/** Every RAG service that has ever started on this database. */
export async function ragServices(db: Database): Promise<string[]> {
  const rows = await db.selectFrom('rag_services').select('name').orderBy('name').execute();
  return rows.map(({ name }) => name);
}
