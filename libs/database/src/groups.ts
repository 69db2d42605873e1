import type { Caller } from '@shirabe/contracts';
import { sql, type Expression, type SqlBool } from 'kysely';

const owners = {
  collection_groups: ['collection_id', 'collections.id'],
  document_groups: ['document_key', 'documents.key'],
  version_groups: ['version_id', 'versions.id'],
} as const;

/** True of a row that names no group in `table`, or one of the caller's. The admin reads everything. */
export function groupsAdmit(caller: Caller, table: keyof typeof owners): Expression<SqlBool> {
  if (caller.role === 'admin') return sql<SqlBool>`true`;
  const [column, owner] = owners[table];
  const groups = sql`select 1 from ${sql.table(table)} as held where ${sql.ref(`held.${column}`)} = ${sql.ref(owner)}`;
  const shared =
    caller.groups.length > 0
      ? sql`exists (${groups} and held.name in (${sql.join(caller.groups)}))`
      : sql`false`;
  return sql<SqlBool>`(not exists (${groups}) or ${shared})`;
}

/**
 * True of a row of `documents` that admits the caller. While a write that opens it is not yet current, the text
 * that it still holds must admit them too.
 */
export function documentAdmits(caller: Caller): Expression<SqlBool> {
  if (caller.role === 'admin') return sql<SqlBool>`true`;
  return sql<SqlBool>`(${groupsAdmit(caller, 'document_groups')} and not exists (
    select 1 from versions where versions.document_key = documents.key and versions.state = 'current'
    and not ${groupsAdmit(caller, 'version_groups')}))`;
}
