import { messageOf, ShirabeError } from '@shirabe/contracts';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { registry } from './metrics.ts';

export interface Probe {
  summary: string;
  contentType: string;
  /** Throws a ShirabeError when the answer is no. */
  read(): Promise<string>;
}

export type Probes = Record<'/healthz' | '/readyz' | '/metrics', Probe>;

/**
 * What every process answers over HTTP. `checkReady` throws, naming the cause, while it can't do its work.
 * `measure` sets the gauges that are read at each scrape.
 */
export function createProbes(checkReady: () => Promise<void>, measure?: () => Promise<void>): Probes {
  const ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });
  const contentType = 'application/json';
  const ok = JSON.stringify({ status: 'ok' });
  return {
    '/healthz': { summary: 'Whether the process is alive', contentType, read: () => Promise.resolve(ok) },
    '/readyz': {
      summary: 'Whether it can take requests',
      contentType,
      read: () =>
        checkReady().then(
          () => ok,
          (cause: unknown) =>
            Promise.reject(new ShirabeError('unavailable', `Not ready: ${messageOf(cause)}`, { cause })),
        ),
    },
    '/metrics': {
      summary: 'Prometheus metrics',
      contentType: registry.contentType,
      async read() {
        await measure?.();
        return Registry.merge([registry, ofProcess]).metrics();
      },
    },
  };
}
