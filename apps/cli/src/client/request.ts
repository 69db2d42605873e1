import { setTimeout } from 'node:timers/promises';
import { messageOf, Problem, ShirabeError } from '@shirabe/contracts';
import { tell } from '../output/terminal.ts';
import { publicAddress } from '../settings/outbound.ts';
import type { Connection } from './connection.ts';

interface RequestOptions {
  headers?: Record<string, string>;
  signal: AbortSignal;
}

/** A rate limit ends by itself. An outage may not, and the gateway asks for a second at a time. */
const MOST_WAITS = new Map([
  [429, 600],
  [503, 15],
]);
const MOST_WAITED_MS = 600_000;

export function unreachable(url: string, error: unknown): ShirabeError {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  const detail = `The gateway at ${publicAddress(url)} can't be reached (${messageOf(cause)}). Start it, or correct SHIRABE_URL.`;
  return new ShirabeError('unavailable', detail, { cause });
}

/** Retry-After is a number of seconds or a date. */
function pauseAsked({ headers }: Response): number {
  const asked = headers.get('retry-after') ?? '';
  const milliseconds = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Math.max(milliseconds || 0, 1000);
}

async function refusalIn(response: Response, url: string): Promise<ShirabeError> {
  const { data: problem } = Problem.safeParse(await response.json().catch(() => undefined));
  if (problem) return new ShirabeError(problem);
  const detail = `${publicAddress(url)} answered ${response.status}, and not as Shirabe does. Check SHIRABE_URL.`;
  return new ShirabeError('unavailable', detail);
}

/** One request, sent again for as long as the gateway asks to be waited for. Any other refusal is thrown. */
export async function request(
  { url, key }: Connection,
  method: string,
  route: string,
  body: unknown,
  { headers, signal }: RequestOptions,
): Promise<Response> {
  const isJson = body !== undefined && !(body instanceof FormData);
  const until = Date.now() + MOST_WAITED_MS;
  for (let waits = 0; ; waits++) {
    const response = await fetch(url + route, {
      method,
      signal,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        authorization: `Bearer ${key}`,
        ...(isJson && { 'content-type': 'application/json' }),
        ...headers,
      },
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw unreachable(url, error);
    });
    if (response.ok) return response;

    const refusal = await refusalIn(response, url);
    const pause = pauseAsked(response);
    if (waits >= (MOST_WAITS.get(response.status) ?? 0) || Date.now() + pause > until) throw refusal;
    if (waits === 0) tell(`Waiting, as the gateway answered ${response.status}. ${refusal.message}`);
    await setTimeout(pause, undefined, { signal });
  }
}
