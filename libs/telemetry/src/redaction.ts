import { messageOf } from '@shirabe/contracts';

const HIDDEN = '[hidden]';
const CAUSES_SHOWN = 4;
/** Anything shorter turns up in ordinary words and numbers, where hiding it would give it away. */
const SHORTEST_SECRET = 8;

const URL_LOGIN = /(:\/\/)[^\s"\\/]+@/g;
const URL_SECRET = /([?&][\w-]{0,30}(?:key|password|secret|token)=)[^\s"\\&]+/gi;

/**
 * The fields of an error that are safe to log. Clients hang much else on theirs:
 * pg the row that it refused, an HTTP client its request with the headers.
 */
export function describeError(error: unknown, depth = 0): object {
  if (typeof error !== 'object' || !error) return { message: String(error) };
  const { name, code, status, stack, cause, errors } = error as Record<string, unknown>;
  const plain = (value: unknown) => (['string', 'number'].includes(typeof value) ? value : undefined);
  // Node gives the reason for a failed connection only as the parts of an AggregateError.
  const inner = cause ?? (Array.isArray(errors) ? (errors[0] as unknown) : undefined);
  return {
    type: plain(name),
    code: plain(code),
    status: plain(status),
    message: messageOf(error),
    stack: plain(stack),
    cause: inner !== undefined && depth < CAUSES_SHOWN ? describeError(inner, depth + 1) : undefined,
  };
}

/** Takes the secrets, and the credentials in any URL, out of a line of JSON. */
export function withoutSecrets(secrets: readonly (string | undefined)[]): (line: string) => string {
  const written = secrets
    .flatMap((secret = '') => (secret.length >= SHORTEST_SECRET ? JSON.stringify(secret).slice(1, -1) : []))
    .sort((a, b) => b.length - a.length);
  return (line) =>
    written
      .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), line)
      .replace(URL_LOGIN, `$1${HIDDEN}@`)
      .replace(URL_SECRET, `$1${HIDDEN}`);
}
