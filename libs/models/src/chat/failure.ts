import { ShirabeError, type ChatSettings } from '@shirabe/contracts';
import { z } from 'zod';
import { rootCause } from '../root-cause.ts';

export const QUOTED_CHARACTERS = 200;

export const HttpFailure = z.object({
  status: z.number(),
  headers: z.custom<Headers>().optional(),
  /** Present only when the body was an error in OpenAI's shape, rather than a proxy's page. */
  error: z
    .union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)])
    .catch(''),
});

/** Why one request gave no whole reply. */
export interface Failure {
  cause: string;
  remedy: string;
  /** Whether the same request may well succeed in a moment. */
  transient: boolean;
  status?: number;
  retryAfterMs?: number;
}

const CHECK_ADDRESS = 'Check that OPENAI_BASE_URL names an OpenAI-compatible server; it usually ends in /v1';

export function silence(seconds: number): Failure {
  const remedy = 'Check the server, or raise chat.timeout_seconds';
  return { cause: `was silent for ${seconds} seconds`, remedy, transient: false };
}

export function failureOfFinish(reason: unknown, settings: ChatSettings): Failure | undefined {
  if (reason === undefined)
    return { cause: 'sent no complete reply', remedy: CHECK_ADDRESS, transient: false };
  if (reason === 'length') {
    const remedy = "Raise chat.max_output_tokens, or the server's context size";
    return { cause: `was cut off at ${settings.max_output_tokens} tokens`, remedy, transient: false };
  }
  if (reason === 'content_filter' || reason === 'error' || reason === 'abort') {
    return { cause: `stopped early (${reason})`, remedy: "See the server's log", transient: false };
  }
  return undefined;
}

function remedyFor(status: number): string {
  if (status === 401 || status === 403) return 'Check OPENAI_API_KEY, and that the key may use this model';
  if (status === 404) return 'Check SHIRABE_MODEL, and OPENAI_BASE_URL, which usually ends in /v1';
  if (status === 429) return "Try again later, or raise the account's rate limit or quota";
  if (status >= 500) return "Try again later, or see the server's log";
  return "Check SHIRABE_MODEL and the chat settings against the server's limits";
}

export function failureOfError(error: unknown, settings: ChatSettings): Failure {
  const quote = (text: string): string =>
    (settings.api_key ? text.replaceAll(settings.api_key, '[key]') : text).slice(0, QUOTED_CHARACTERS);
  const http = HttpFailure.safeParse(error).data;
  if (!http) {
    const remedy = `Check that the server is running. ${CHECK_ADDRESS}`;
    return { cause: `gave no readable reply (${quote(rootCause(error))})`, remedy, transient: true };
  }
  const { status, headers } = http;
  // A refusal of the key tends to repeat a part of it.
  const said = http.error && status !== 401 ? ` (${quote(http.error)})` : '';
  return {
    cause: `answered ${status}${said}`,
    remedy: remedyFor(status),
    transient: status === 429 || status >= 500,
    status,
    retryAfterMs: Number(headers?.get('retry-after')) * 1000 || undefined,
  };
}

/** A `model_failed` that another prompt would have met too: the server is down, busy, or refuses the key or the model. */
export class ChatOutage extends ShirabeError {}

/** It has no `cause`, because the client's own errors can hold the key, and causes get logged. */
export function modelFailed(
  model: string,
  settings: ChatSettings,
  { cause, remedy, transient, status }: Failure,
): ShirabeError {
  const { origin } = new URL(settings.base_url);
  const isOutage = transient || status === 401 || status === 403 || status === 404;
  const Failed = isOutage ? ChatOutage : ShirabeError;
  return new Failed('model_failed', `The chat model ${model} at ${origin} ${cause}. ${remedy}.`);
}
