import type { Run, TraceContext } from '@shirabe/contracts';
import { currentTrace, inTrace, traceFrom } from './trace.ts';
import { tracers, type Correction, type Operation, type Report } from './tracers/tracer.ts';

export interface Observation {
  /** The operation's own place in its trace. With no tracer, it is its parent's. */
  trace: TraceContext;
  end(report?: Report, error?: unknown): void;
}

function traceOfRequest({ headers = {} }: Operation): TraceContext {
  const { traceparent, tracestate, baggage } = headers;
  const trace = traceFrom(traceparent);
  return {
    ...trace,
    tracestate: trace.traceparent === traceparent ? tracestate?.toString() : undefined,
    baggage: baggage?.toString(),
  };
}

/** Begins an operation that is not one function call. Without a parent, it starts a trace. */
export function begin(operation: Operation, parent: TraceContext | undefined): Observation {
  const recordings = parent?.quiet ? [] : [...tracers].flatMap((one) => one.record(operation, parent) ?? []);
  return {
    trace: recordings.reduce<TraceContext>(
      (trace, recording) => ({ ...trace, ...recording.trace }),
      parent ?? traceOfRequest(operation),
    ),
    end(report = {}, error) {
      for (const recording of recordings) recording.end(report, error);
    },
  };
}

/** Runs `work` as an operation inside the current one. */
export async function observe<Result>(
  operation: Operation,
  work: (trace: TraceContext) => Promise<Result>,
  report?: (result: Result) => Report,
): Promise<Result> {
  const observation = begin(operation, currentTrace());
  try {
    const result = await inTrace(observation.trace, () => work(observation.trace));
    observation.end(report?.(result));
    return result;
  } catch (error) {
    observation.end({}, error);
    throw error;
  }
}

/** Adds scores to a run that has ended, for the tracers that keep them. */
export function scoreRun(
  { run_id, created_at }: Pick<Run, 'run_id' | 'created_at'>,
  scores: Report['scores'],
  correction?: Correction,
): void {
  for (const tracer of tracers)
    tracer.score?.({ id: run_id, startedAt: Date.parse(created_at) }, scores, correction);
}
