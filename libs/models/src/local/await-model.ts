import { setTimeout } from 'node:timers/promises';
import type { Loadable } from './state.ts';

/** Gives a model that is still loading some time to finish. */
export async function awaitModel(
  model: Loadable<unknown> | undefined,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<void> {
  if (model?.state().status !== 'loading') return;
  await Promise.race([model.settled(), setTimeout(milliseconds, undefined, { ref: false, signal })]);
}
