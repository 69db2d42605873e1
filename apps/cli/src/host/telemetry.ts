import { revealSecret, toolSecrets, type Settings } from '@shirabe/contracts';
import type { RunningService } from '@shirabe/messaging';
import { startTracers, type Log } from '@shirabe/telemetry';
import { tracerSecrets } from '@shirabe/telemetry/destinations';
import { version } from '../package.ts';

/** What the log must never show, wherever an error repeats it. Passwords in URLs are found by their shape. */
export function secretsIn(settings: Settings): (string | undefined)[] {
  const { adminKey, chat, embedding, embedding_models, natsSecurity, qdrant, chroma } = settings;
  const clientSecret = settings.oidc?.console?.client_secret;
  const models = [chat, embedding, ...Object.values(embedding_models)];
  return [
    adminKey,
    natsSecurity?.password,
    natsSecurity?.token,
    clientSecret && revealSecret(clientSecret, process.env),
    qdrant?.key,
    chroma?.key,
    ...models.map(({ api_key }) => api_key),
    ...toolSecrets(settings.tools, process.env),
    ...tracerSecrets(),
  ];
}

export async function startTracing(name: string, log: Log): Promise<RunningService> {
  const tracers = await startTracers({ name, version }, log);
  return { close: async () => tracers?.close() };
}
