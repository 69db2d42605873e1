import { Counter, Gauge, Histogram, Registry } from 'prom-client';

// Define a metric once, at the top of the file that measures it. Anyone may read /metrics, so a label's
// values come from the code or the operator's settings, never from a request, a document or a collection.

export const registry = new Registry();

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120];

function definition<Label extends string>(name: string, help: string, labelNames: Label[]) {
  return { name: `shirabe_${name}`, help, labelNames, registers: [registry] };
}

/** The name ends in `_total`. */
export function counter<Label extends string>(name: string, help: string, labels: Label[]): Counter<Label> {
  return new Counter(definition(name, help, labels));
}

export function gauge<Label extends string>(name: string, help: string, labels: Label[]): Gauge<Label> {
  return new Gauge(definition(name, help, labels));
}

/** A histogram of durations. The name ends in `_seconds`. */
export function timer<Label extends string>(name: string, help: string, labels: Label[]): Histogram<Label> {
  return new Histogram({ ...definition(name, help, labels), buckets: SECONDS });
}
