import { createHash } from 'node:crypto';

export type Half = 'tuning' | 'held out';

/** Defaults are set on the tuning half, and figures are reported on the other. A key keeps its half as a set grows. */
export function halfOf(key: string): Half {
  return createHash('sha256').update(key).digest().readUInt8() % 2 === 0 ? 'tuning' : 'held out';
}
