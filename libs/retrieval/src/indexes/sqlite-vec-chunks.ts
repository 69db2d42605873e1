import type { Database } from '@shirabe/database';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Best } from './best.ts';
import type { Candidate } from './keyword-index.ts';
import { perConnection } from './per-connection.ts';

// sqlite-vec reads every vector from the file for each search, which costs several times the arithmetic. It stores
// them in chunks, described in its ARCHITECTURE.md, so those are kept in memory and read again when they change.

const MOST_BYTES = 256 * 2 ** 20;

interface Slots {
  chunk_id: number;
  /** A bit for each slot that is in use. */
  validity: Buffer;
  /** The passage in each slot. An index has one vector for a passage, ever, so these two tell whether a chunk has changed. */
  rowids: Buffer;
}

interface Chunk extends Slots {
  used: { passageId: number; start: number }[];
  vectors: Float32Array;
}

const chunksOf = perConnection(
  () =>
    new LRUCache<string, Chunk>({
      maxSize: MOST_BYTES,
      sizeCalculation: ({ vectors }) => vectors.byteLength,
    }),
);

async function readChunk(db: Database, table: string, slots: Slots, dimensions: number): Promise<Chunk> {
  const { rows } = await sql<{ vectors: Buffer }>`
    select vectors from ${sql.table(`${table}_vector_chunks00`)} where rowid = ${BigInt(slots.chunk_id)}`.execute(
    db,
  );
  const { buffer, byteOffset, byteLength } = rows[0]?.vectors ?? Buffer.of();
  const used = [];
  for (let slot = 0; slot < slots.validity.length * 8; slot++) {
    if (slots.validity.readUInt8(slot >> 3) & (1 << (slot % 8)))
      used.push({ passageId: Number(slots.rowids.readBigInt64LE(slot * 8)), start: slot * dimensions });
  }
  return { ...slots, used, vectors: new Float32Array(buffer, byteOffset, byteLength / 4) };
}

/** Four sums at once, as each addition would otherwise wait for the last. */
function dot(query: Float64Array, vectors: Float32Array, start: number): number {
  let [a, b, c, d] = [0, 0, 0, 0];
  let at = 0;
  for (; at + 3 < query.length; at += 4) {
    a += (query[at] ?? 0) * (vectors[start + at] ?? 0);
    b += (query[at + 1] ?? 0) * (vectors[start + at + 1] ?? 0);
    c += (query[at + 2] ?? 0) * (vectors[start + at + 2] ?? 0);
    d += (query[at + 3] ?? 0) * (vectors[start + at + 3] ?? 0);
  }
  for (; at < query.length; at++) a += (query[at] ?? 0) * (vectors[start + at] ?? 0);
  return a + b + c + d;
}

/** An exact scan of a vec0 table as a snapshot has it. Undefined if the table is too large to keep in memory. */
export async function nearestInMemory(
  snapshot: Database,
  table: string,
  { vector, k, among }: { vector: Float32Array; k: number; among?: Set<number> },
): Promise<Candidate[] | undefined> {
  const { rows } = await sql<Slots>`
    select chunk_id, validity, rowids from ${sql.table(`${table}_chunks`)}`.execute(snapshot);
  if (rows.length * (rows[0]?.validity.length ?? 0) * 8 * vector.byteLength > MOST_BYTES) return undefined;
  const chunks = chunksOf(snapshot);
  const query = Float64Array.from(vector);
  const best = new Best(k);
  for (const slots of rows) {
    const key = `${table} ${slots.chunk_id}`;
    let chunk = chunks.get(key);
    if (!chunk?.validity.equals(slots.validity) || !chunk.rowids.equals(slots.rowids)) {
      chunk = await readChunk(snapshot, table, slots, vector.length);
      chunks.set(key, chunk);
    }
    for (const { passageId, start } of chunk.used)
      if (!among || among.has(passageId)) best.offer(passageId, dot(query, chunk.vectors, start));
  }
  return best.ranked();
}
