import {
  systemCaller,
  type Caller,
  type Message,
  type Messages,
  type TraceContext,
} from '@shirabe/contracts';
import { traceFrom } from '@shirabe/telemetry';
import type { z } from 'zod';

/** Who asks, until when, and in which trace. A handler passes its own on to the calls that it makes. */
export interface Call {
  caller: Caller;
  /** Milliseconds since the epoch. */
  deadline: number;
  trace: TraceContext;
  signal: AbortSignal;
}

type Exchange<M extends Message> = (input: z.output<M['input']>, call: Call) => Promise<z.output<M['reply']>>;

/** A set of messages as functions: what a service implements, and what its clients call. */
export type Api<M extends Messages> = { [Name in keyof M]: Exchange<M[Name]> };

/** For background work, which is not traced. */
export function systemCall(signal: AbortSignal): Call {
  return {
    caller: systemCaller,
    deadline: Date.now() + 30_000,
    trace: { ...traceFrom(), quiet: true },
    signal,
  };
}
