import { setTimeout } from 'node:timers/promises';

/** Tries until the check stops throwing. The bound is only there to end a test that would hang. */
export async function eventually<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  const until = Date.now() + 110_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > until) throw error;
    }
    await setTimeout(50);
  }
}
