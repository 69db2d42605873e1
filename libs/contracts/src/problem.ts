import { z } from 'zod';

const statusByCode = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  already_exists: 409,
  conflict: 409,
  thread_busy: 409,
  too_large: 413,
  unsupported_format: 415,
  empty_document: 422,
  unreadable_document: 422,
  encrypted_document: 422,
  scanned_document: 422,
  corrupt_document: 422,
  unknown_encoding: 422,
  needs_chat_model: 422,
  rate_limited: 429,
  budget_exceeded: 429,
  cancelled: 499,
  internal: 500,
  invalid_settings: 500,
  model_failed: 502,
  tool_failed: 502,
  unavailable: 503,
  overloaded: 503,
  deadline_exceeded: 504,
} as const;

export type ProblemCode = keyof typeof statusByCode;

export const PROBLEM_TYPE = 'application/problem+json';

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable. New codes may appear.'),
    detail: z.string().describe('The cause and the remedy.'),
  })
  .meta({ id: 'Problem', description: 'An RFC 9457 problem document.' });
export type Problem = z.infer<typeof Problem>;

/** A failure whose cause can be told to the caller. It keeps its code across services. */
export class ShirabeError extends Error {
  override readonly name = 'ShirabeError';
  readonly code: string;
  readonly status: number;

  constructor(code: ProblemCode | Problem, detail?: string, options?: ErrorOptions) {
    super(typeof code === 'string' ? detail : code.detail, options);
    this.code = typeof code === 'string' ? code : code.code;
    this.status = typeof code === 'string' ? statusByCode[code] : code.status;
  }
}

export function hasCode<Code extends ProblemCode>(
  error: unknown,
  ...codes: Code[]
): error is ShirabeError & { code: Code } {
  return error instanceof ShirabeError && codes.some((code) => code === error.code);
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error && 'message' in error ? String(error.message) : String(error);
}

export function toProblem(error: unknown): Problem {
  const { code, status, message } =
    error instanceof ShirabeError
      ? error
      : new ShirabeError('internal', `Unexpected failure: ${messageOf(error)}. The service's log has more.`);
  const title = code.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase());
  return { type: `urn:shirabe:problem:${code}`, title, status, code, detail: message };
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
}

const ISSUES_SHOWN = 5;

/** Validation issues as one line that names each field. */
export function describeIssues(issues: readonly Issue[]): string {
  const lines = issues.slice(0, ISSUES_SHOWN).map(({ path = [], message }) => {
    const field = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
    return (field ? `${field}: ${message}` : message).slice(0, 400);
  });
  if (issues.length > ISSUES_SHOWN) lines.push(`and ${issues.length - ISSUES_SHOWN} more`);
  return lines.join('; ');
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown, subject: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new ShirabeError('invalid_request', `${subject}: ${describeIssues(result.error.issues)}`);
}
