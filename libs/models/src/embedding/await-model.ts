import { setTimeout } from 'node:timers/promises';
import type { Embedder } from './embedder.ts';

/** Gives a model that is still loading some time to finish. */
export async function awaitModel(
  embedder: Embedder | undefined,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<void> {
  if (embedder?.state().status !== 'loading') return;
  await Promise.race([embedder.settled(), setTimeout(milliseconds, undefined, { ref: false, signal })]);
}
