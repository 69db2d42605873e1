import { collectDefaultMetrics, Registry } from 'prom-client';

export type Metrics = Registry;

export function createMetrics(): Metrics {
  const register = new Registry();
  collectDefaultMetrics({ register });
  return register;
}
