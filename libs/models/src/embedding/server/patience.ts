import { setTimeout as sleep } from 'node:timers/promises';
import { ServerFailure } from './failure.ts';

const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;
/** A try that met silence has already taken a whole timeout. */
const RETRIES_PER_SILENCE = 4;

export interface Patience {
  signal: AbortSignal;
  /** The first wait, which doubles. */
  waitMs: number;
  /** How often to try a failing server again. A rate limit uses up none of these. */
  retries: number;
  onWait?: (reason: string, failure: ServerFailure) => void;
}

/** Not p-retry, which can't let the server choose a wait, and doesn't back off on tries that it doesn't count. */
export async function patiently<Result>(
  attempt: () => Promise<Result>,
  { signal, waitMs, retries, onWait }: Patience,
): Promise<Result> {
  let left = retries;
  for (let backoff = waitMs; ; backoff = Math.min(backoff * 2, LONGEST_BACKOFF_MS)) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ServerFailure) || error.kind === 'lasting' || error.kind === 'refused')
        throw error;
      if (error.kind !== 'limited') left -= error.kind === 'silent' ? RETRIES_PER_SILENCE : 1;
      if (left < 0) throw error;
      onWait?.(error.message, error);
      const longest = error.kind === 'limited' ? LONGEST_RETRY_AFTER_MS : LONGEST_BACKOFF_MS;
      // The jitter keeps replicas from coming back together.
      const wait = Math.min(error.retryAfterMs ?? backoff, longest) + Math.random() * waitMs;
      await sleep(wait, undefined, { signal }).catch(() => undefined);
    }
  }
}
