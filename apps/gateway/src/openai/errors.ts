import type { Problem } from '@shirabe/contracts';
import { z } from 'zod';

export const OpenAiError = z
  .object({
    error: z.object({
      message: z.string(),
      type: z.string(),
      param: z.null(),
      code: z.string().describe("A problem document's code, or model_not_found."),
    }),
  })
  .meta({ id: 'OpenAiError' });
export type OpenAiError = z.infer<typeof OpenAiError>;

/** OpenAI's routes that Shirabe lacks are here too, so that their clients can show why. */
export function speaksOpenAi(path: string): boolean {
  return /^\/v1\/(?:models|chat|completions|responses|embeddings)(?:[/?]|$)/.test(path);
}

function typeOf({ status, code }: Problem): string {
  if (code === 'budget_exceeded') return 'insufficient_quota';
  if (status === 401) return 'authentication_error';
  if (status === 403) return 'permission_error';
  if (status === 429) return 'rate_limit_error';
  return status >= 499 ? 'server_error' : 'invalid_request_error';
}

export function toOpenAiError(problem: Problem): OpenAiError {
  return { error: { message: problem.detail, type: typeOf(problem), param: null, code: problem.code } };
}
