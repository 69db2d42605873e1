import { isPostgres, type Database } from '@shirabe/database';
import { sql, type RawBuilder } from 'kysely';
import { passagesIn, type Scope } from '../documents/scope.ts';
import { listScope } from './in-scope.ts';

/** So many of a term's passages are checked one by one, before the caller's whole scope is listed instead. */
const FIRST_HOLDERS = 24;

/** A table of texts, in a column named `value`. */
function tableOf(db: Database, values: (string | number)[]): RawBuilder<unknown> {
  const json = JSON.stringify(values);
  return isPostgres(db) ? sql`json_array_elements_text(cast(${json} as json))` : sql`json_each(${json})`;
}

async function hasGroups(db: Database): Promise<boolean> {
  const { rows } =
    await sql`select 1 from document_groups union all select 1 from version_groups limit 1`.execute(db);
  return rows.length > 0;
}

/**
 * Leaves out the terms that only passages hidden from the caller hold, or a score would show whether a guessed word
 * is in one. `holders` selects the `id` of each passage that holds the term `asked.value`.
 */
export async function readableTerms(
  db: Database,
  { caller, service, collectionId }: Scope,
  frequencies: Map<string, number>,
  holders: RawBuilder<unknown>,
): Promise<Map<string, number>> {
  if (caller.role === 'admin' || !(await hasGroups(db))) return frequencies;
  const having = async (terms: string[], readable: RawBuilder<unknown>) => {
    const { rows } = await sql<{ value: string }>`
      select asked.value from ${tableOf(db, terms)} as asked where exists (${readable})`.execute(db);
    return rows.map(({ value }) => value);
  };

  const inScope = passagesIn(db, { caller, service })
    .select('passages.id')
    .where('passages.id', '=', sql<number>`holder.id`);
  const found = new Set(
    await having(
      [...frequencies.keys()],
      sql`select 1 from (${holders} limit ${sql.lit(FIRST_HOLDERS)}) as holder where exists ${inScope}`,
    ),
  );
  const unsure = [...frequencies].flatMap(([term, count]) =>
    found.has(term) || count <= FIRST_HOLDERS ? [] : [term],
  );
  if (unsure.length > 0) {
    const ids = tableOf(db, [...(await listScope(db, { caller, service, collectionId }))]);
    // The sum keeps SQLite from running the match once for each allowed passage.
    const listed = sql`select 1 from (${holders}) as holder
      where holder.id + 0 in (select cast(allowed.value as bigint) from ${ids} as allowed)`;
    for (const term of await having(unsure, listed)) found.add(term);
  }
  return new Map([...frequencies].filter(([term]) => found.has(term)));
}
