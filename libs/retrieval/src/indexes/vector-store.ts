import type { Candidate } from './keyword-index.ts';

export interface Point {
  passageId: number;
  /** Of unit length. */
  vector: Float32Array;
}

/**
 * Nearest-neighbour search over one collection's passages under one model. It holds only their ids and vectors,
 * which the database can rebuild, and is written outside the database's transactions, so every write is safe
 * to repeat. A server's failures are `unavailable`.
 */
export interface VectorStore {
  /** It compares every vector, so a long list of the nearest costs no more than a short one. */
  scans?: true;
  create(dimensions: number): Promise<void>;
  drop(): Promise<void>;
  /** Never creates a missing index, which would then pass for a whole one. */
  upsert(points: Point[]): Promise<void>;
  /** Ids that it doesn't hold are ignored, and so is a missing index. */
  remove(passageIds: number[]): Promise<void>;
  /** Undefined if the index is missing. */
  count(): Promise<number | undefined>;
  /** The nearest `k` by cosine, best first. `among` applies before the cut. */
  nearest(vector: Float32Array, k: number, among?: number[]): Promise<Candidate[]>;
}

/** SHIRABE_QDRANT_URL and SHIRABE_CHROMA_URL pick one. Without it, a service keeps its vectors in the database. */
export interface VectorServer {
  open(name: string): VectorStore;
  /** Checks the address and the key, and gives the server's name and version. */
  describe(): Promise<string>;
}

export function toBytes(vector: Float32Array): Buffer {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
}

/** Copies, as a buffer from the database need not be aligned for floats. */
export function toVector(bytes: Uint8Array): Float32Array {
  return new Float32Array(new Uint8Array(bytes).buffer);
}

export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}
