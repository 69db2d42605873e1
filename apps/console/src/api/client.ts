import type { Credentials, Problem } from '@shirabe/contracts';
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

async function send(method: string, route: string, options: RequestOptions): Promise<Response> {
  const { body, query, signal, token } = options;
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
  throw await problemIn(response);
}

/** Renews a refused token, or else ends its session. Another request or tab may have done either already. */
async function renew(refused: string): Promise<void> {
  const current = session.read();
  if (current?.token !== refused) return;
  const { refresh_token, began } = current;
  try {
    const renewed = refresh_token
      ? await json<Credentials>('POST', '/sign-in/oidc/renew', { token: null, body: { refresh_token } })
      : undefined;
    if (session.get()?.token === refused) session.set(renewed ? { ...renewed, began } : { token: null });
  } catch (error) {
    if (isPassing(error)) throw error;
    session.set({ token: null });
  }
}

let renewing: Promise<unknown> = Promise.resolve();

/** One at a time, as an issuer ends a session whose refresh token is used twice. Plain HTTP has no locks across tabs. */
function renewInTurn(refused: string): Promise<void> {
  const turn = renewing.then(() =>
    isSecureContext ? navigator.locks.request('shirabe.session', () => renew(refused)) : renew(refused),
  );
  renewing = turn.catch(() => undefined);
  return turn;
}

/** The reply, if it is a success. */
export async function request(
  method: string,
  route: string,
  options: RequestOptions = {},
): Promise<Response> {
  const sent = session.get();
  if (options.token !== undefined || !sent?.token) return send(method, route, options);
  try {
    return await send(method, route, { ...options, token: sent.token });
  } catch (error) {
    if (!hasCode(error, 'unauthorized')) throw error;
    await renewInTurn(sent.token);
    const { token, began } = session.get() ?? {};
    if (!token || began !== sent.began) throw error;
    return send(method, route, { ...options, token });
  }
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
