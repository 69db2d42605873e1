import { messageOf, ShirabeError, type Settings } from '@shirabe/contracts';
import { migrate, openSqlite } from '@shirabe/database';
import { inProcessTransport, natsTransport, startService, type RunningService } from '@shirabe/messaging';
import { createChatModel, createEmbedder, type Embedder } from '@shirabe/models';
import { createLog, createProbes, type Log, type LogLevel } from '@shirabe/telemetry';
import { downloadBar } from '../output/progress.ts';
import { version } from '../package.ts';
import { adminKey, databasePath, prepareHome } from './home.ts';
import { startProbeServer } from './probe-server.ts';
import type { ServiceName } from './services.ts';

export interface Host extends RunningService {
  url: string;
  log: Log;
  /** Present when a RAG service is hosted. */
  embedder?: Embedder;
}

function startEmbedder({ embedding, cache }: Settings, log: Log): Embedder {
  const bar = downloadBar(embedding.model);
  return createEmbedder(embedding, {
    cache,
    onProgress: bar.update,
    onChange(state) {
      bar.stop();
      if (state.status === 'ready') log.info(`The embedding model ${state.model.name} is ready`);
      if (state.status === 'unavailable') log.warn(`Searching by keyword alone for now. ${state.reason}`);
    },
  });
}

/** Runs some of the five services in this process. Each is loaded only if it is asked for. */
export async function startHost(
  settings: Settings,
  names: readonly ServiceName[],
  level: LogLevel,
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
    const log = createLog(level);
    prepareHome(settings.home);
    const embedder = names.some((name) => name.endsWith('-rag'))
      ? keep(startEmbedder(settings, log))
      : undefined;
    const path = databasePath(settings.home);
    const db = openSqlite(path);
    keep({ close: () => db.destroy() });
    await migrate(db);
    const transport = keep(settings.natsUrl ? await natsTransport(settings.natsUrl) : inProcessTransport());
    const chat = createChatModel(settings.chat);

    const serve = async (
      name: ServiceName,
      load: (log: Log) => Promise<Parameters<typeof startService>[0]>,
    ) => {
      const own = log.child({ service: name });
      if (names.includes(name)) keep(await startService(await load(own), transport, own));
    };
    if (embedder) {
      const rag = { db, databasePath: path, embedder };
      await serve('research-rag', async (log) =>
        (await import('@shirabe/research-rag')).ResearchRagModule.register({ ...rag, log }),
      );
      await serve('dev-rag', async (log) =>
        (await import('@shirabe/dev-rag')).DevRagModule.register({ ...rag, log }),
      );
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
    });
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
    return { url, log, embedder, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function explainListening(error: unknown, { host, port }: Settings): Error {
  const detail = `Can't listen on ${host}:${port} (${messageOf(error)}). Set SHIRABE_HOST or SHIRABE_PORT to an address that is free.`;
  return new ShirabeError('invalid_settings', detail, { cause: error });
}
