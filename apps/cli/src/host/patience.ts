import { hasCode } from '@shirabe/contracts';
import type { Log } from '@shirabe/telemetry';
import pRetry from 'p-retry';

/** A server waits for its database and NATS, as they may be starting beside it. Without `until`, it tries once. */
export function whenUp<Result>(
  connect: () => Promise<Result>,
  log: Log,
  until?: AbortSignal,
): Promise<Result> {
  if (!until) return connect();
  let told: string | undefined;
  return pRetry(connect, {
    signal: until,
    retries: Infinity,
    minTimeout: 250,
    maxTimeout: 2000,
    shouldRetry({ error }) {
      if (!hasCode(error, 'unavailable')) return false;
      if (error.message !== told) log.warn(`Waiting to start. ${error.message}`);
      told = error.message;
      return true;
    },
  });
}
