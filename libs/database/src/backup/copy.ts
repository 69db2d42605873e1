import { sql } from 'kysely';
import { isPostgres } from '../postgres.ts';
import type { Database } from '../tables.ts';

export type Row = Record<string, unknown>;

export interface Table {
  name: string;
  /** The column that counts up by itself, if there is one. */
  counter: string | null;
}

/** The tables that migrations made in a SQLite database with no indexes' own, each after those that it refers to. */
export async function tablesOf(file: Database): Promise<Table[]> {
  const { rows } = await sql<Table>`
    select name, (select columns.name from pragma_table_info(tables.name) as columns
      where pk = 1 and tables.sql like '%autoincrement%') as counter
    from sqlite_schema as tables
    where type = 'table' and name not like 'sqlite%' and name not like 'kysely%' order by rowid`.execute(
    file,
  );
  return rows;
}

/** A row of one of these may be as large as a file. */
const BULKY = new Set(['files', 'version_texts']);
const ROWS_AT_ONCE = 200;

/** A few rows at a time, so that memory does not grow with the table. PostgreSQL needs a transaction for it. */
async function* readRows(from: Database, table: string): AsyncGenerator<Row[]> {
  const size = BULKY.has(table) ? 1 : ROWS_AT_ONCE;
  if (isPostgres(from)) {
    await sql`declare copying no scroll cursor for select * from ${sql.table(table)}`.execute(from);
    for (;;) {
      const { rows } = await sql<Row>`fetch ${sql.lit(size)} from copying`.execute(from);
      if (rows.length === 0) break;
      yield rows;
    }
    await sql`close copying`.execute(from);
    return;
  }
  const rows: Row[] = [];
  for await (const row of from
    .selectFrom(sql<Row>`${sql.table(table)}`.as('source'))
    .selectAll()
    .stream()) {
    if (rows.push(row) === size) yield rows.splice(0);
  }
  if (rows.length > 0) yield rows;
}

/** Rows that are already there stay. */
export async function copyRows(from: Database, to: Database, table: string): Promise<void> {
  const target = to.$extendTables<Record<string, Row>>();
  for await (const rows of readRows(from, table))
    await target
      .insertInto(table)
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

async function lastId(db: Database, { name, counter }: Table): Promise<number> {
  const query = isPostgres(db)
    ? sql<{
        id: number | null;
      }>`select pg_sequence_last_value(pg_get_serial_sequence(${name}, ${counter})) as id`
    : sql<{ id: number | null }>`select seq as id from sqlite_sequence where name = ${name}`;
  return (await query.execute(db)).rows[0]?.id ?? 0;
}

/** Neither database's ids are used again, not even those of deleted rows, which a stored run may still name. */
export async function copyCounter(from: Database, to: Database, table: Table): Promise<void> {
  const { name, counter } = table;
  const id = counter === null ? 0 : Math.max(await lastId(from, table), await lastId(to, table));
  if (id === 0) return;
  if (isPostgres(to)) {
    await sql`select setval(pg_get_serial_sequence(${name}, ${counter}), ${id})`.execute(to);
    return;
  }
  await sql`delete from sqlite_sequence where name = ${name}`.execute(to);
  await sql`insert into sqlite_sequence values (${name}, ${BigInt(id)})`.execute(to);
}
