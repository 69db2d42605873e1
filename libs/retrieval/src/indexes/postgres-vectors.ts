import { batches, inTurn, type Database } from '@shirabe/database';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { cosine, toBytes, toVector, type VectorStore } from './vector-store.ts';

/** Vectors by the id of the write that stored them, which is never used again. */
const remembered = new LRUCache<string, Float32Array>({
  maxSize: 256 * 2 ** 20,
  sizeCalculation: (vector) => vector.byteLength,
});

/** For PostgreSQL with no vector server: an exact scan, in the service, of vectors that it reads once from a table. */
export function postgresVectorStore(db: Database, id: number): VectorStore {
  const name = `vectors_${id}`;
  const table = sql.table(name);
  const exists = async (): Promise<boolean> =>
    (await sql`select 1 where to_regclass(${name}) is not null`.execute(db)).rows.length > 0;

  return {
    scans: true,

    create: () =>
      inTurn(db, name, async (trx) => {
        await sql`create table if not exists ${table} (
          passage_id bigint primary key, write_id uuid not null default gen_random_uuid(), vector bytea not null
        )`.execute(trx);
      }),

    async drop() {
      await sql`drop table if exists ${table}`.execute(db);
    },

    async upsert(points) {
      // In one order, or two replicas that write the same points could wait for each other.
      for (const batch of batches(points.toSorted((a, b) => a.passageId - b.passageId))) {
        const rows = batch.map(({ passageId, vector }) => sql`(${passageId}, ${toBytes(vector)})`);
        await sql`insert into ${table} (passage_id, vector) values ${sql.join(rows)}
          on conflict (passage_id) do update set write_id = excluded.write_id, vector = excluded.vector`.execute(
          db,
        );
      }
    },

    async remove(passageIds) {
      if (await exists()) await sql`delete from ${table} where passage_id = any(${passageIds})`.execute(db);
    },

    async count() {
      if (!(await exists())) return undefined;
      return (await sql<{ count: number }>`select count(*) from ${table}`.execute(db)).rows[0]?.count;
    },

    async nearest(query, k, among) {
      const { rows } = await sql<{ passage_id: number; write_id: string }>`
        select passage_id, write_id from ${table} ${among ? sql`where passage_id = any(${among})` : sql``}`.execute(
        db,
      );
      const scored = [];
      const unknown = [];
      for (const { passage_id, write_id } of rows) {
        const vector = remembered.get(write_id);
        if (vector) scored.push({ passage_id, score: cosine(query, vector) });
        else unknown.push(passage_id);
      }
      for (const ids of batches(unknown, 5000)) {
        const read = await sql<{ passage_id: number; write_id: string; vector: Uint8Array }>`
          select * from ${table} where passage_id = any(${ids})`.execute(db);
        for (const { passage_id, write_id, vector: bytes } of read.rows) {
          const vector = toVector(bytes);
          remembered.set(write_id, vector);
          scored.push({ passage_id, score: cosine(query, vector) });
        }
      }
      return scored.sort((a, b) => b.score - a.score).slice(0, k);
    },
  };
}
