import { z } from 'zod';
import { Caller } from '../caller.ts';

export const MESSAGE_VERSION = 1;

/** A place in a trace. The first three fields are W3C's headers. */
const TraceContext = z.object({
  traceparent: z.string(),
  tracestate: z.string().optional(),
  baggage: z.string().optional(),
  /** LangSmith's headers, kept apart because one of them is also called `baggage`. */
  langsmith: z.record(z.string(), z.string()).optional(),
  /** For the logs of the services that work for a run. */
  run_id: z.string().optional(),
  /** Whose token budget the chat calls under this place count against. */
  subject: z.string().optional(),
  /** Nothing under this place is recorded. */
  quiet: z.boolean().optional(),
});

/** Messages that are sent again and again while someone waits, and so are left out of traces. */
export const LONG_POLLS: readonly string[] = ['awaitRun', 'runEvents'];

/** What every message carries besides its input. */
export const Envelope = z.object({
  version: z.int(),
  id: z.string(),
  caller: Caller,
  /** Milliseconds since the epoch. */
  deadline: z.number(),
  trace: TraceContext,
  input: z.unknown(),
});
export type Envelope = z.infer<typeof Envelope>;
export type TraceContext = Envelope['trace'];

export interface Message<Input extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  input: Input;
  reply: Reply;
  /** Handling it twice is as good as once, so it may be sent again when a replica dies without replying. */
  repeatable: boolean;
  /** What is sent in place of an input, which `input` parses back. */
  abridge?(input: z.output<Input>): unknown;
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
