import type { Scope } from '../documents/scope.ts';
import type { Candidate } from './keyword-index.ts';

export interface Point {
  passageId: number;
  /** Of unit length. */
  vector: Float32Array;
}

/**
 * Nearest-neighbour search over one collection's passages under one model. It holds nothing that the database
 * can't rebuild, and is written outside the database's transactions, so every write is safe to repeat.
 */
export interface VectorStore {
  create(dimensions: number): Promise<void>;
  drop(): Promise<void>;
  upsert(points: Point[]): Promise<void>;
  /** Ids that it doesn't hold are ignored. */
  remove(passageIds: number[]): Promise<void>;
  /** The nearest `k` in scope, by cosine, best first. The scope applies before the cut. */
  search(vector: Float32Array, scope: Scope, k: number): Promise<Candidate[]>;
}

export function toBytes(vector: Float32Array): Buffer {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
}

/** Copies, as a buffer from the database need not be aligned for floats. */
export function toVector(bytes: Uint8Array): Float32Array {
  return new Float32Array(new Uint8Array(bytes).buffer);
}

export function cosine(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
}
