import { ShirabeError, type EmbeddingSettings } from '@shirabe/contracts';
import { z } from 'zod';
import { HttpFailure, QUOTED_CHARACTERS } from '../../chat/failure.ts';
import { rootCause } from '../../root-cause.ts';

export interface ServerSettings extends EmbeddingSettings {
  base_url: string;
  /** Where the settings are in the config file. */
  section: string;
}

/**
 * `limited` passes with time; `refused` may pass with less input; `broken` and `silent` may pass at the next
 * try; `lasting` needs somebody to act, or the model to be learnt afresh.
 */
type Kind = 'limited' | 'refused' | 'broken' | 'silent' | 'lasting';

/** It has no `cause`, because the client's own errors can hold the key, and causes get logged. */
export class ServerFailure extends ShirabeError {
  readonly kind: Kind;
  retryAfterMs: number | undefined;

  constructor({ model, base_url }: ServerSettings, kind: Kind, cause: string, remedy: string) {
    super('unavailable', `The embedding model ${model} at ${new URL(base_url).origin} ${cause}. ${remedy}.`);
    this.kind = kind;
  }
}

const Refusal = HttpFailure.extend({ code: z.unknown().optional(), type: z.unknown().optional() });
type Refusal = z.infer<typeof Refusal>;

/** llama.cpp and Ollama say so with a 500. */
const TOO_LONG = /too (large|long)|context (length|size)/i;
/** OpenAI's 429 for a request that alone exceeds a minute's allowance, which no wait would cure. */
const OVER_ALLOWANCE = /request too large/i;

export function checkAddress({ section }: ServerSettings): string {
  return `Check that ${section}.base_url names a running OpenAI-compatible server; it usually ends in /v1`;
}

export function silence(settings: ServerSettings, milliseconds: number, remedy: string): ServerFailure {
  return new ServerFailure(settings, 'silent', `did not answer in ${milliseconds / 1000} seconds`, remedy);
}

function classify(
  { status, error, code, type }: Refusal,
  { section, api_key_env }: ServerSettings,
): [Kind, string] {
  if (status === 402 || [code, type].includes('insufficient_quota'))
    return ['lasting', "The account's quota is used up: raise it, or check its billing"];
  if (status === 401 || status === 403) {
    const key = api_key_env ? `the key in ${api_key_env}` : `${section}.api_key or ${section}.api_key_env`;
    return ['lasting', `Check ${key}, and that the key may use this model`];
  }
  if (status === 429)
    return [OVER_ALLOWANCE.test(error) ? 'refused' : 'limited', "Wait, or raise the account's rate limit"];
  if ([400, 413, 422].includes(status) || (status === 500 && TOO_LONG.test(error)))
    return ['refused', `Check ${section}.model, .window and .dimensions against what the server offers`];
  if (status >= 500 || status === 408) return ['broken', "See the server's log"];
  return ['lasting', `Check ${section}.model, and ${section}.base_url, which usually ends in /v1`];
}

/** The header holds either seconds or a date. */
function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return wait > 0 ? wait : undefined;
}

export function failureOf(error: unknown, settings: ServerSettings, secrets: string[]): ServerFailure {
  const quote = (text: string): string =>
    secrets
      .reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text)
      .replace(/\s+/g, ' ')
      .slice(0, QUOTED_CHARACTERS);
  const refusal = Refusal.safeParse(error).data;
  if (!refusal) {
    const cause = `gave no readable reply (${quote(rootCause(error))})`;
    return new ServerFailure(settings, 'broken', cause, checkAddress(settings));
  }
  const { status, headers } = refusal;
  // A refusal of the key tends to repeat a part of it.
  const said = refusal.error && status !== 401 && status !== 403 ? ` (${quote(refusal.error)})` : '';
  const [kind, remedy] = classify(refusal, settings);
  const failure = new ServerFailure(settings, kind, `answered ${status}${said}`, remedy);
  failure.retryAfterMs = retryAfterMs(headers);
  return failure;
}
