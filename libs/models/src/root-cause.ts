import { messageOf } from '@shirabe/contracts';

/** Says why a request failed: fetch reports only "fetch failed", and keeps the reason further down. */
export function rootCause(error: unknown): string {
  if (typeof error !== 'object' || !error) return String(error);
  if ('cause' in error && error.cause) return rootCause(error.cause);
  // A name with several addresses fails once for each, under an empty message.
  if ('errors' in error && Array.isArray(error.errors)) return rootCause(error.errors[0]);
  return messageOf(error);
}
