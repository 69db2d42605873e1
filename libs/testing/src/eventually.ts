import { setTimeout } from 'node:timers/promises';

/** Tries until the check stops throwing. The bound is only there to end a test that would hang. */
export async function eventually<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  for (const started = Date.now(); ; await setTimeout(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - started > 50_000) throw error;
    }
  }
}
