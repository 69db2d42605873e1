import { z } from 'zod';
import { Caller } from '../caller.ts';

export const MESSAGE_VERSION = 1;

/** What every message carries besides its input. */
export const Envelope = z.object({
  version: z.int(),
  id: z.string(),
  caller: Caller,
  /** Milliseconds since the epoch. */
  deadline: z.number(),
  /** W3C trace context. */
  trace: z.object({ traceparent: z.string() }),
  input: z.unknown(),
});
export type Envelope = z.infer<typeof Envelope>;
export type TraceContext = Envelope['trace'];

export interface Message<Input extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  input: Input;
  reply: Reply;
  /** Handling it twice is as good as once, so it may be sent again when a replica dies without replying. */
  repeatable: boolean;
}

export type Messages = Record<string, Message>;

export function message<Input extends z.ZodType, Reply extends z.ZodType>(
  input: Input,
  reply: Reply,
  { repeatable = true } = {},
): Message<Input, Reply> {
  return { input, reply, repeatable };
}

export const Nothing = z.object({});
