import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { z } from 'zod';
import type { RoutingTask } from './routing-task.ts';

export const MAX_TOKENS = 96;

export const Result = z.object({
  /** The collection that was named first for each test question. */
  routed: z.array(z.string().nullable()),
  /** Those that learning took. */
  calls: z.int(),
  examples: z.int(),
  prompt_tokens: z.int(),
  instructions: z.string().optional(),
});
export type Result = z.infer<typeof Result>;

export function routeWithDspy(task: RoutingTask, url: string, python: string): Result {
  const printed = execFileSync(python, [join(import.meta.dirname, '../../dspy/bootstrap.py')], {
    input: JSON.stringify({ ...task, url, max_tokens: MAX_TOKENS }),
    env: { ...process.env, LITELLM_LOCAL_MODEL_COST_MAP: 'true' },
    encoding: 'utf8',
  });
  return Result.parse(JSON.parse(printed));
}
