import { messageOf, ShirabeError } from '@shirabe/contracts';
import { batches } from '@shirabe/database';
import type { Point } from './vector-store.ts';

export const SEARCH_MS = 3_000;
/** For each request of a write. */
export const WRITE_MS = 30_000;
export const IDS_PER_WRITE = 1_000;
/** About 1 MB as JSON. Qdrant takes 32, but Chroma holds up searches for as long as a write lasts. */
const NUMBERS_PER_WRITE = 50_000;

export interface Address {
  url: string;
  key?: string;
}

/** A server's answer that was not a success. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, words: string | undefined) {
    super(words ?? 'no reason given');
    this.status = status;
  }
}

/** A 404 that is not about a collection comes from a wrong address, and must not pass for an empty store. */
function isMissingIndex(error: unknown): boolean {
  return error instanceof Refusal && error.status === 404 && /collection/i.test(error.message);
}

export function ignoreMissingIndex(error: unknown): undefined {
  if (!isMissingIndex(error)) throw error;
}

/** Of two points with one id, the later stays. */
export function writeBatches(points: Point[]): Point[][] {
  const distinct = [...new Map(points.map((point) => [point.passageId, point])).values()];
  const fitting = Math.ceil(NUMBERS_PER_WRITE / (points[0]?.vector.length ?? 1));
  return batches(distinct, Math.min(fitting, IDS_PER_WRITE));
}

function explain(store: string, error: unknown): string {
  const settings = `SHIRABE_${store.toUpperCase()}`;
  if (isMissingIndex(error))
    return 'has lost the index of this collection. Run `shirabe reindex` to rebuild it.';
  if (error instanceof Refusal) {
    const { status, message } = error;
    if (status === 401 || status === 403) return `refused the key (HTTP ${status}). Correct ${settings}_KEY.`;
    if (status === 502 || status === 503)
      return `is down (HTTP ${status}). Start it, or correct ${settings}_URL.`;
    return `failed a request (HTTP ${status}: ${message.slice(0, 300)}). Check ${settings}_URL and the server's log.`;
  }
  // fetch says only "fetch failed", and keeps the reason in its cause.
  const { name, cause } = error as Error;
  const why = messageOf(cause ?? error).trim() || String((cause as NodeJS.ErrnoException).code);
  if (/(Timeout|Abort)Error$/.test(name)) return `timed out. Check its load, and ${settings}_URL.`;
  if (why.includes('certificate'))
    return `has a certificate that is not trusted (${why}). For a private CA, set NODE_EXTRA_CA_CERTS to its file.`;
  return cause
    ? `is down or can't be reached (${why}). Start it, or correct ${settings}_URL.`
    : `can't be used (${why}). Check ${settings}_URL and ${settings}_KEY.`;
}

/** The original error is left out, as one about a malformed header quotes the key. */
export function storeFailure(store: 'Qdrant' | 'Chroma', { key }: Address, error: unknown): ShirabeError {
  const detail = `${store} ${explain(store, error)}`;
  const secret = key?.trim();
  return new ShirabeError('unavailable', secret ? detail.replaceAll(secret, '[key]') : detail);
}
