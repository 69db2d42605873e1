import { cosine } from './vectors.ts';

/** A model's vector for this is its fingerprint. Indexes store that, so another text would rebuild them all. */
export const PROBE = 'Probe 7: a violet heron audits the tide, 調べ.';

/** Servers aren't bit-exact: batching, hardware and quantisation all move a vector a little. */
const SAME_AT = 0.98;

/** Whether two fingerprints come from one model. A local model has none, because its id covers its weights. */
export function isSameModel(a: Float32Array | undefined, b: Float32Array | undefined): boolean {
  if (!a || !b) return !a && !b;
  return a.length === b.length && cosine(a, b) >= SAME_AT;
}
