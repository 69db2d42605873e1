import type { Database } from '@shirabe/database';
import { sql } from 'kysely';
import type { Candidate } from './keyword-index.ts';
import { nearestInMemory } from './sqlite-vec-chunks.ts';
import { toBytes, type VectorStore } from './vector-store.ts';

/** The embedded vector store: an exact scan of a sqlite-vec table in the database's own file. */
export function sqliteVecStore(db: Database, id: number): VectorStore {
  const name = `vectors_${id}`;
  const table = sql.table(name);
  const exists = async (): Promise<boolean> =>
    (await sql`select 1 from sqlite_schema where name = ${name}`.execute(db)).rows.length > 0;
  // sqlite-vec refuses a row id that is bound as a float, which is how a JavaScript number arrives.
  const remove = async (on: Database, passageIds: number[]): Promise<void> => {
    for (const passageId of passageIds)
      await sql`delete from ${table} where rowid = ${BigInt(passageId)}`.execute(on);
  };

  return {
    scans: true,

    async create(dimensions) {
      const column = sql`embedding float[${sql.lit(dimensions)}] distance_metric=cosine`;
      await sql`create virtual table if not exists ${table} using vec0(${column})`.execute(db);
    },

    async drop() {
      await sql`drop table if exists ${table}`.execute(db);
    },

    upsert: (points) =>
      db.transaction().execute(async (trx) => {
        await remove(
          trx,
          points.map(({ passageId }) => passageId),
        );
        for (const { passageId, vector } of points) {
          await sql`insert into ${table} (rowid, embedding) values (${BigInt(passageId)}, ${toBytes(vector)})`.execute(
            trx,
          );
        }
      }),

    async remove(passageIds) {
      if (await exists()) await db.transaction().execute((trx) => remove(trx, passageIds));
    },

    async count() {
      if (!(await exists())) return undefined;
      return (await sql<{ count: number }>`select count(*) as count from ${table}`.execute(db)).rows[0]
        ?.count;
    },

    async nearest(vector, k, among) {
      const found =
        db.isTransaction && (await nearestInMemory(db, name, { vector, k, among: among && new Set(among) }));
      if (found) return found;
      const allowed = among
        ? sql`and rowid in (select value from json_each(${JSON.stringify(among)}))`
        : sql``;
      const { rows } = await sql<Candidate>`
        select rowid as passage_id, 1 - distance as score from ${table}
        where embedding match ${toBytes(vector)} and k = ${BigInt(k)} ${allowed}
        order by distance`.execute(db);
      return rows;
    },
  };
}
