import { isEqual, isPlainObject } from 'es-toolkit';
import type { z } from 'zod';
import { defaultTuning, type Tuning } from '../tuning.ts';
import { message, type Message } from './message.ts';

function changesTo(base: unknown, value: unknown): unknown {
  if (!isPlainObject(base) || !isPlainObject(value)) return value;
  const changed = Object.entries(value).filter(([key, own]) => !isEqual(base[key], own));
  return Object.fromEntries(changed.map(([key, own]) => [key, changesTo(base[key], own)]));
}

const abridged = new WeakMap<Tuning, unknown>();

/**
 * A message that carries a `Tuning`, of which only what differs from the defaults is sent. A replica refuses a key
 * that it doesn't know, so a release that adds one could not otherwise run beside the one before.
 */
export function tunedMessage<Input extends z.ZodType<{ tuning: Tuning }>, Reply extends z.ZodType>(
  input: Input,
  reply: Reply,
): Message<Input, Reply> {
  return {
    ...message(input, reply),
    abridge({ tuning, ...rest }) {
      if (!abridged.has(tuning)) abridged.set(tuning, changesTo(defaultTuning, tuning));
      return { ...rest, tuning: abridged.get(tuning) };
    },
  };
}
