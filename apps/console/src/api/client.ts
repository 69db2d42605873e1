import type { Problem } from '@shirabe/contracts';
import { session } from '../session/session.ts';

/** A problem document. The code `unreachable` is the console's own: no reply came from the gateway. */
export class ApiError extends Error {
  readonly code: string;
  readonly status: number;

  constructor({ code, status, detail }: Pick<Problem, 'code' | 'status' | 'detail'>) {
    super(detail);
    this.code = code;
    this.status = status;
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** Whether the same request may succeed in a moment. */
export function isPassing(error: unknown): boolean {
  return hasCode(error, 'unreachable', 'unavailable', 'overloaded');
}

/** A template tag that encodes each blank: path`/v1/collections/${name}/documents/${id}`. */
export function path(parts: TemplateStringsArray, ...blanks: (string | number)[]): string {
  return String.raw(parts, ...blanks.map(encodeURIComponent));
}

export type Query = Record<string, string | number | boolean | null | undefined>;

export interface RequestOptions {
  /** Sent as JSON, unless it is a form. */
  body?: unknown;
  query?: Query;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** In place of the session's. */
  token?: string | null;
}

/** Relative to the page, which a proxy may serve under a prefix. */
export function urlOf(route: string, query: Query = {}): URL {
  const url = new URL(`.${route}`, location.href);
  for (const [name, value] of Object.entries(query))
    if (value != null) url.searchParams.set(name, String(value));
  return url;
}

async function problemIn(response: Response): Promise<ApiError> {
  const { status, statusText } = response;
  if (response.headers.get('content-type')?.includes('problem+json'))
    return new ApiError((await response.json()) as Problem);
  // A proxy's own page.
  const code = status === 413 ? 'too_large' : status >= 502 ? 'unreachable' : 'internal';
  return new ApiError({ code, status, detail: `HTTP ${status} ${statusText}` });
}

/** The reply, if it is a success. A token that the gateway refuses ends the session. */
export async function request(
  method: string,
  route: string,
  options: RequestOptions = {},
): Promise<Response> {
  const { body, query, signal, token = session.get()?.token } = options;
  const headers = new Headers(options.headers);
  if (token) headers.set('authorization', `Bearer ${token}`);
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers.set('content-type', 'application/json');
  const init = { method, headers, signal, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(urlOf(route, query), init).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw new ApiError({ code: 'unreachable', status: 0, detail: String(error) });
  });
  if (response.ok) return response;
  if (response.status === 401 && token && token === session.get()?.token) session.set({ token: null });
  throw await problemIn(response);
}

async function json<Reply>(method: string, route: string, options: RequestOptions): Promise<Reply> {
  const response = await request(method, route, options);
  return (response.status === 204 ? undefined : await response.json()) as Reply;
}

/** Name the contract of the reply, and check a body with `satisfies`. */
export const api = {
  get: <Reply>(route: string, query?: Query, signal?: AbortSignal): Promise<Reply> =>
    json('GET', route, { query, signal }),
  post: <Reply>(route: string, body?: unknown, signal?: AbortSignal): Promise<Reply> =>
    json('POST', route, { body, signal }),
  patch: <Reply>(route: string, body: unknown): Promise<Reply> => json('PATCH', route, { body }),
  delete: (route: string): Promise<void> => json('DELETE', route, {}),
};
