import type { Database } from '@shirabe/database';
import { sql } from 'kysely';
import type { Candidate } from './keyword-index.ts';
import { bestInScope } from './sqlite-scope.ts';
import { toBytes, type VectorStore } from './vector-store.ts';

/** The embedded vector store: an exact scan of a sqlite-vec table in the database's own file. */
export function sqliteVecStore(db: Database, id: number): VectorStore {
  const table = sql.table(`vectors_${id}`);
  // sqlite-vec refuses a row id that is bound as a float, which is how a JavaScript number arrives.
  const remove = async (on: Database, passageIds: number[]): Promise<void> => {
    for (const passageId of passageIds)
      await sql`delete from ${table} where rowid = ${BigInt(passageId)}`.execute(on);
  };

  return {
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

    remove: (passageIds) => db.transaction().execute((trx) => remove(trx, passageIds)),

    search: (vector, scope, k) =>
      bestInScope(
        db,
        scope,
        k,
        (limit, allowed) => sql<Candidate>`
          select rowid as passage_id, 1 - distance as score from ${table}
          where embedding match ${toBytes(vector)} and k = ${BigInt(limit)} ${allowed ? sql`and rowid in ${allowed}` : sql``}
          order by distance`,
      ),
  };
}
