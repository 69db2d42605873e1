import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import type { TraceContext } from '@shirabe/contracts';

const traceparent = /^00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;

/** Continues the trace of a valid W3C `traceparent` header, or starts one. */
export function traceFrom(header?: unknown): TraceContext {
  if (typeof header === 'string' && traceparent.test(header)) return { traceparent: header };
  return { traceparent: `00-${randomBytes(16).toString('hex')}-${randomBytes(8).toString('hex')}-01` };
}

export function traceIdOf(trace: TraceContext): string {
  return trace.traceparent.slice(3, 35);
}

const current = new AsyncLocalStorage<TraceContext>();

export function currentTrace(): TraceContext | undefined {
  return current.getStore();
}

/** All that `work` logs and observes, at once or later, belongs to this place in a trace. */
export function inTrace<Result>(trace: TraceContext | undefined, work: () => Result): Result {
  return trace ? current.run(trace, work) : work();
}
