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

interface Slot {
  passageId: number;
  /** Where its vector starts. */
  start: number;
}

interface Chunk extends Slots {
  used: Slot[];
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

/** Four vectors at a time, as each addition to a single sum would wait for the last. */
function scan(query: Float64Array, vectors: Float32Array, used: Slot[], best: Best): void {
  for (let first = 0; first < used.length; first += 4) {
    const startA = used[first]?.start ?? 0;
    const startB = used[first + 1]?.start ?? 0;
    const startC = used[first + 2]?.start ?? 0;
    const startD = used[first + 3]?.start ?? 0;
    // Declared one by one: destructuring makes V8 box the sums, which takes three times as long.
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let at = 0; at < query.length; at++) {
      const weight = query[at] ?? 0;
      a += weight * (vectors[startA + at] ?? 0);
      b += weight * (vectors[startB + at] ?? 0);
      c += weight * (vectors[startC + at] ?? 0);
      d += weight * (vectors[startD + at] ?? 0);
    }
    const sums = [a, b, c, d];
    for (let at = 0; at < sums.length; at++) {
      const slot = used[first + at];
      if (slot) best.offer(slot.passageId, sums[at] ?? 0);
    }
  }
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
    scan(
      query,
      chunk.vectors,
      among ? chunk.used.filter(({ passageId }) => among.has(passageId)) : chunk.used,
      best,
    );
  }
  return best.ranked();
}
