import { messageOf, ShirabeError, type Settings } from '@shirabe/contracts';
import { migrate, openDatabase } from '@shirabe/database';
import { inProcessTransport, natsTransport, startService, type RunningService } from '@shirabe/messaging';
import { createChatModel, type Embedder } from '@shirabe/models';
import { createLog, createProbes, type Log, type LogLevel } from '@shirabe/telemetry';
import { version } from '../package.ts';
import { startEmbedders } from './embedders.ts';
import { databaseGauges } from './gauges.ts';
import { adminKey, databasePath, prepareHome } from './home.ts';
import { whenUp } from './patience.ts';
import { startProbeServer } from './probe-server.ts';
import { vectorsOn, type FurtherRag, type ServiceName } from './services.ts';
import { secretsIn, startTracing } from './telemetry.ts';

export interface Host extends RunningService {
  url: string;
  log: Log;
  /** Present when a RAG service is hosted. */
  embedder?: Embedder;
}

export interface HostOptions {
  /** With it, the host waits for its database and NATS until this aborts. */
  waitUntil?: AbortSignal;
  /** What the service `rag` is. */
  rag?: FurtherRag;
}

/** Runs some of the five services in this process. Each is loaded only if it is asked for. */
export async function startHost(
  settings: Settings,
  names: readonly ServiceName[],
  level: LogLevel,
  { waitUntil, rag }: HostOptions = {},
): Promise<Host> {
  // Closed last to first: the gateway drains while everything behind it still answers.
  const parts: RunningService[] = [];
  const close = async (): Promise<void> => {
    for (const part of parts.splice(0).reverse()) await part.close();
  };
  const keep = <Part extends RunningService>(part: Part): Part => {
    parts.push(part);
    return part;
  };

  try {
    const log = createLog(level, secretsIn(settings));
    const labelOf = (name: ServiceName): string => (name === 'rag' ? `${rag?.name ?? ''}-rag` : name);
    keep(await startTracing(['shirabe', ...(names.length === 1 ? names.map(labelOf) : [])].join('-'), log));
    prepareHome(settings.home);
    const models = names.some((name) => name.endsWith('rag'))
      ? keep(startEmbedders(settings, log))
      : undefined;
    const { databaseUrl, natsUrl, natsSecurity } = settings;
    const address = { databasePath: databasePath(settings.home), databaseUrl };
    const db = openDatabase(address);
    keep({ close: () => db.destroy() });
    await whenUp(() => migrate(db), log, waitUntil);
    const transport = keep(
      natsUrl
        ? await whenUp(() => natsTransport(natsUrl, natsSecurity), log, waitUntil)
        : inProcessTransport(),
    );
    const chat = createChatModel(settings.chat);

    const serve = async (
      name: ServiceName,
      load: (log: Log) => Promise<Parameters<typeof startService>[0]>,
    ) => {
      const own = log.child({ service: labelOf(name) });
      if (names.includes(name)) keep(await startService(await load(own), transport, own));
    };
    if (models) {
      const on = (store: FurtherRag['store'], log: Log) => ({
        ...address,
        ...models,
        db,
        log,
        vectors: vectorsOn(store, settings),
      });
      await serve('research-rag', async (log) =>
        (await import('@shirabe/research-rag')).ResearchRagModule.register(on('qdrant', log)),
      );
      await serve('dev-rag', async (log) =>
        (await import('@shirabe/dev-rag')).DevRagModule.register(on('chroma', log)),
      );
      if (rag) {
        const identity = { service: rag.name, description: rag.description };
        await serve('rag', async (log) =>
          (await import('@shirabe/retrieval')).RagModule.register(identity, on(rag.store, log)),
        );
      }
    }
    await serve('evaluator', async () =>
      (await import('@shirabe/evaluator')).EvaluatorModule.register({ settings, chat }),
    );
    await serve('router-agent', async (log) =>
      (await import('@shirabe/router-agent')).RouterAgentModule.register({
        db,
        transport,
        settings,
        chat,
        log,
      }),
    );

    const probes = createProbes(async () => {
      if (!transport.isConnected()) throw new Error('NATS is not connected.');
      await db.selectFrom('rag_services').select('name').limit(1).execute();
    }, databaseGauges(db));
    const { host, port } = settings;
    const listening = names.includes('gateway')
      ? (await import('@shirabe/gateway')).startGateway({
          db,
          transport,
          probes,
          version,
          host,
          port,
          adminKey: adminKey(settings),
          log: log.child({ service: 'gateway' }),
        })
      : startProbeServer(probes, host, port);
    const { url } = keep(
      await listening.catch((error: unknown) => Promise.reject(explainListening(error, settings))),
    );
    return { url, log, embedder: models?.embedder, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function explainListening(error: unknown, { host, port }: Settings): Error {
  const detail = `Can't listen on ${host}:${port} (${messageOf(error)}). Set SHIRABE_HOST or SHIRABE_PORT to an address that is free.`;
  return new ShirabeError('invalid_settings', detail, { cause: error });
}
