import { pathToFileURL } from 'node:url';
import type { Settings } from '@shirabe/contracts';
import type { RunningService } from '@shirabe/messaging';
import { startTracers, type Log } from '@shirabe/telemetry';
import { tracerSecrets } from '@shirabe/telemetry/destinations';
import { version } from '../package.ts';

/** What the log must never show, wherever an error repeats it. Passwords in URLs are found by their shape. */
export function secretsIn(settings: Settings): (string | undefined)[] {
  const { adminKey, chat, embedding, embedding_models, natsSecurity, qdrant, chroma } = settings;
  const models = [chat, embedding, ...Object.values(embedding_models)];
  return [
    adminKey,
    natsSecurity?.password,
    natsSecurity?.token,
    qdrant?.key,
    chroma?.key,
    ...models.map(({ api_key }) => api_key),
    ...tracerSecrets(),
  ];
}

/** Neither SDK can call off its retries, which would keep the process alive long after its command has ended. */
function exitAfterCommand(): void {
  // The command is the entry module's top-level await, so importing that module again waits for it.
  const command = import(pathToFileURL(process.argv[1] ?? '').href);
  void command.then(() => process.stdout.write('', () => process.exit()));
}

export async function startTracing(name: string, log: Log): Promise<RunningService> {
  const tracers = await startTracers({ name, version }, log);
  return { close: async () => tracers?.close().then(exitAfterCommand) };
}
