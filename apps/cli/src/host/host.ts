import { adminCaller, messageOf, ShirabeError, type Settings } from '@shirabe/contracts';
import { migrate, openDatabase, startTokenMeter } from '@shirabe/database';
import { inProcessTransport, natsTransport, startService, type RunningService } from '@shirabe/messaging';
import { awaitModel, createChatModel, type Embedder } from '@shirabe/models';
import { createLog, createProbes, type Log, type LogLevel } from '@shirabe/telemetry';
import { consoleFolder, version } from '../package.ts';
import { startEmbedders, startEntailer, startMultilingualEmbedder, startReranker } from './embedders.ts';
import { databaseGauges } from './gauges.ts';
import { adminKey, databasePath, prepareHome } from './home.ts';
import { whenUp } from './patience.ts';
import { startProbeServer } from './probe-server.ts';
import { ragModules } from './rag-services.ts';
import type { FurtherRag, ServiceName } from './services.ts';
import { secretsIn, startTracing } from './telemetry.ts';

export interface Host extends RunningService {
  url: string;
  log: Log;
  /** Present when a RAG service is hosted. */
  embedder?: Embedder;
  /** A link that signs the admin in to the console, once. */
  signInLink(): Promise<string>;
}

export interface HostOptions {
  /** With it, the host waits for its database, NATS and embedding model until this aborts. */
  waitUntil?: AbortSignal;
  /** What the service `rag` is. */
  rag?: FurtherRag;
}

const MODEL_WAIT_MS = 60_000;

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
      ? {
          ...keep(startEmbedders(settings, log)),
          reranker: settings.reranking.model === 'none' ? undefined : keep(startReranker(settings, log)),
        }
      : undefined;
    const { databaseUrl, natsUrl, natsSecurity } = settings;
    const address = { databasePath: databasePath(settings.home), databaseUrl };
    const migrating = openDatabase(address, { patient: true });
    await whenUp(() => migrate(migrating), log, waitUntil).finally(() => migrating.destroy());
    const db = openDatabase(address);
    keep({ close: () => db.destroy() });
    const transport = keep(
      natsUrl
        ? await whenUp(() => natsTransport(natsUrl, natsSecurity), log, waitUntil)
        : inProcessTransport(),
    );
    const meter = keep(startTokenMeter(db, settings.quotas, log));
    const chat = createChatModel(settings.chat, meter.spend);

    const serve = async (name: string, load: (log: Log) => Promise<Parameters<typeof startService>[0]>) => {
      const own = log.child({ service: name });
      keep(await startService(await load(own), transport, own));
    };
    if (models) {
      // A new replica would answer by keyword what the others can answer in full.
      if (waitUntil)
        await Promise.all(
          [models.embedder, models.reranker].map((model) => awaitModel(model, MODEL_WAIT_MS, waitUntil)),
        );
      for (const [name, load] of await ragModules(db, settings, names, rag))
        await serve(name, (log) => load({ ...address, ...models, db, log }));
    }
    if (names.includes('evaluator')) {
      const own = models ? undefined : startMultilingualEmbedder(settings, log);
      const graderModels = {
        embedder: own ? keep(own) : models?.embedder,
        entailer: keep(startEntailer(settings, log)),
      };
      if (waitUntil) await awaitModel(graderModels.entailer, MODEL_WAIT_MS, waitUntil);
      await serve('evaluator', async (log) =>
        (await import('@shirabe/evaluator')).EvaluatorModule.register({
          settings,
          chat,
          ...graderModels,
          feedback: { db, transport, log },
        }),
      );
    }
    if (names.includes('router-agent'))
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
          overload: settings.overload,
          consoleFolder,
          settings,
          // On its own it is one replica of several, and sees its questions through.
          drainMs: names.length === 1 ? settings.answer.deadline_seconds * 1000 : undefined,
          log: log.child({ service: 'gateway' }),
        })
      : startProbeServer(probes, host, port);
    const { url } = keep(
      await listening.catch((error: unknown) => Promise.reject(explainListening(error, settings))),
    );
    const signInLink = async (): Promise<string> =>
      url + (await (await import('@shirabe/gateway')).createLink(db, adminCaller)).path;
    return { url, log, embedder: models?.embedder, signInLink, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function explainListening(error: unknown, { host, port }: Settings): Error {
  const detail = `Can't listen on ${host}:${port} (${messageOf(error)}). Set SHIRABE_HOST or SHIRABE_PORT to an address that is free.`;
  return new ShirabeError('invalid_settings', detail, { cause: error });
}
