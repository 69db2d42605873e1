import { unescape } from 'node:querystring';
import { z } from 'zod';
import { splitLogin } from '../../login.ts';
import { normalise } from '../vectors.ts';
import { checkAddress, failureOf, ServerFailure, silence, type ServerSettings } from './failure.ts';

const TIMEOUT_SECONDS = 60;

const Reply = z.object({
  // Without an index, the order counts.
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.unknown()) })),
});

function keyOf(settings: ServerSettings): string | undefined {
  const { api_key, api_key_env, section } = settings;
  if (!api_key_env) return api_key?.trim();
  const key = process.env[api_key_env]?.trim();
  if (key) return key;
  // Not named, in case the key itself was written there.
  const remedy = `Set the environment variable that ${section}.api_key_env names, and restart Shirabe`;
  throw new ServerFailure(settings, 'lasting', 'has no key', remedy);
}

function vectorsOf(reply: unknown, count: number, settings: ServerSettings): Float32Array[] {
  const wrong = (what: string, remedy = "See the server's log"): ServerFailure =>
    new ServerFailure(settings, 'lasting', `sent ${what}`, remedy);
  const data = Reply.safeParse(reply).data?.data;
  if (!data) throw wrong('a reply that is no list of vectors', checkAddress(settings));
  if (data.length !== count) throw wrong(`${data.length} vectors for ${count} texts`);
  const byIndex = new Map(data.map(({ index, embedding }, at) => [index ?? at, embedding]));
  const dimensions = settings.dimensions ?? data[0]?.embedding.length ?? 0;

  return data.map((_, at) => {
    const values = byIndex.get(at);
    if (!values) throw wrong('vectors that are not numbered like the texts');
    if (values.length !== dimensions) {
      const remedy = settings.dimensions ? `Correct or remove ${settings.section}.dimensions` : undefined;
      throw wrong(`a vector of ${values.length} dimensions instead of ${dimensions}`, remedy);
    }
    const vector = normalise(values.map((value) => (typeof value === 'number' ? value : NaN)));
    if (!vector.some(Boolean) || !vector.every(Number.isFinite))
      throw wrong('a vector that is all zeros, or holds something other than finite numbers');
    return vector;
  });
}

export function timeoutMsOf(settings: ServerSettings): number {
  return Math.ceil((settings.timeout_seconds ?? TIMEOUT_SECONDS) * 1000);
}

/** One HTTP request, for checked vectors of unit length in the order of the texts. Throws a `ServerFailure`. */
export async function requestVectors(
  settings: ServerSettings,
  texts: string[],
  signal: AbortSignal,
  timeoutMs = timeoutMsOf(settings),
): Promise<Float32Array[]> {
  // LangChain's wrapper hides the reply's `index` and count, and takes no signal.
  const { OpenAI } = await import('openai');
  const key = keyOf(settings);
  const { url, headers } = splitLogin(settings.base_url);
  // The SDK takes keys, organisations and extra headers from the environment, so none of its headers is sent.
  headers['content-type'] = 'application/json';
  if (key) headers.authorization = `Bearer ${key}`;
  const timeout = AbortSignal.timeout(timeoutMs);
  const stop = AbortSignal.any([signal, timeout]);
  let reply: unknown;
  try {
    const client = new OpenAI({
      baseURL: url.origin + url.pathname,
      defaultQuery: Object.fromEntries(url.searchParams),
      apiKey: 'unused',
      maxRetries: 0,
      timeout: timeoutMs,
      logLevel: 'off',
      fetch: (to, init) => fetch(to, { ...init, headers, signal: stop }),
    });
    const { model, dimensions } = settings;
    reply = await client.embeddings.create({ model, input: texts, dimensions, encoding_format: 'float' });
  } catch (error) {
    signal.throwIfAborted();
    if (timeout.aborted)
      throw silence(settings, timeoutMs, `Check the server, or raise ${settings.section}.timeout_seconds`);
    const secrets = [key, headers.authorization, unescape(new URL(settings.base_url).password)];
    throw failureOf(
      error,
      settings,
      secrets.flatMap((secret) => (secret ? [secret] : [])),
    );
  }
  return vectorsOf(reply, texts.length, settings);
}
