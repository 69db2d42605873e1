import { Problem } from '@shirabe/contracts';
import { z } from 'zod';

/**
 * Every reply is a stream of frames, which makes up for what NATS leaves out. A replica that dies tells no one,
 * so a working one says that it is `alive`. Errors and replies over 1 MB would both arrive as "Internal server
 * error", so the first cross as a `problem` and the second in `part`s.
 */
export const Frame = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('alive'), replica: z.string() }),
  z.object({ kind: z.literal('part'), json: z.string(), last: z.boolean() }),
  z.object({ kind: z.literal('problem'), problem: Problem }),
]);
export type Frame = z.infer<typeof Frame>;

export const BEAT_MS = 1000;
export const SILENCE_MS = 5000;
export const MESSAGE_BYTES = 1_000_000;

/** A character takes at most three bytes, escaped or not. */
const PART_CHARACTERS = Math.floor(MESSAGE_BYTES / 4);

export function toParts(reply: unknown): Frame[] {
  const json = JSON.stringify(reply);
  const count = Math.ceil(json.length / PART_CHARACTERS);
  return Array.from({ length: count }, (_, at) => ({
    kind: 'part',
    json: json.slice(at * PART_CHARACTERS, (at + 1) * PART_CHARACTERS),
    last: at === count - 1,
  }));
}

export function subjectOf(address: string, name: string): string {
  return `shirabe.${address}.${name}`;
}

export function cancelSubject(replica: string): string {
  return subjectOf('cancel', replica);
}
