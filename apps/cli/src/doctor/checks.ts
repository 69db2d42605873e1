import { constants, existsSync } from 'node:fs';
import { access, statfs } from 'node:fs/promises';
import {
  Collection,
  DEFAULT_EMBEDDING,
  formatBytes,
  messageOf,
  noUsage,
  type EmbeddingSettings,
} from '@shirabe/contracts';
import { checkIntegrity, describePostgres, isInUse, openPostgres, openSqlite } from '@shirabe/database';
import { natsTransport } from '@shirabe/messaging';
import { createChatModel, createEmbedder, createEntailer, createReranker } from '@shirabe/models';
import { connectVectorServer } from '@shirabe/retrieval';
import { withClient } from '../client/client.ts';
import { sectionOf, WITHOUT } from '../host/embedders.ts';
import { databasePath, hostAddress, lockHome, prepareHome } from '../host/home.ts';
import { vectorsOn } from '../host/services.ts';
import { downloadBar } from '../output/progress.ts';
import { count } from '../output/terminal.ts';
import { version } from '../package.ts';
import { outbound, publicAddress } from '../settings/outbound.ts';
import type { CliSettings } from '../settings/settings.ts';

export interface Check {
  name: string;
  /** With a warning, Shirabe still works, but less well. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

/** Returns what it found, or throws what is wrong. */
type Examine = (settings: CliSettings, signal: AbortSignal) => Promise<string | { warning: string }>;

const LITTLE_SPACE = 500 * 2 ** 20;

const dataFolder: Examine = async ({ home }) => {
  prepareHome(home);
  await access(home, constants.W_OK);
  const { bavail, bsize } = await statfs(home);
  return bavail * bsize < LITTLE_SPACE
    ? { warning: `${home} has only ${formatBytes(bavail * bsize)} free. Make room.` }
    : home;
};

const database: Examine = async ({ home, databaseUrl }) => {
  if (databaseUrl) {
    const db = openPostgres(databaseUrl);
    return `${await describePostgres(db).finally(() => db.destroy())} at ${publicAddress(databaseUrl)}`;
  }
  if (!existsSync(databasePath(home))) return 'none yet; the first command makes it';
  const db = openSqlite(databasePath(home), { readonly: true });
  await checkIntegrity(db).finally(() => db.destroy());
  return 'SQLite, intact';
};

function vectorStore(store: 'qdrant' | 'chroma'): Examine {
  return async (settings) => {
    const server = await connectVectorServer(vectorsOn(store, settings));
    return server
      ? `${await server.describe()} at ${publicAddress(settings[store]?.url ?? '')}`
      : 'in the database';
  };
}

const embeddingModel =
  (name: string, embedding: EmbeddingSettings): Examine =>
  async ({ cache }) => {
    const bar = downloadBar(embedding.model);
    const embedder = createEmbedder(embedding, { cache, section: sectionOf(name), onProgress: bar.update });
    try {
      const state = await embedder.settled();
      if (state.status === 'unavailable') return { warning: `${WITHOUT.embedding}. ${state.reason}` };
      if (state.status === 'loading') return { warning: state.reason ?? 'It is still loading.' };
      if (state.status !== 'ready') return 'off; search goes by keyword alone';
      const { length } = await embedder.embedQuery('test');
      return `${state.model.name}, ${length} dimensions, reads ${state.model.languages.join(' and ')}`;
    } finally {
      bar.stop();
      await embedder.close();
    }
  };

const crossEncoder =
  (role: 'reranking' | 'entailment'): Examine =>
  async ({ cache, [role]: settings }) => {
    const bar = downloadBar(settings.model);
    const create = role === 'reranking' ? createReranker : createEntailer;
    const model = create(settings, { cache, onProgress: bar.update });
    const state = await model.settled();
    bar.stop();
    await model.close();
    if (state.status === 'unavailable') return { warning: `${WITHOUT[role]}. ${state.reason}` };
    return `${settings.model}, reads ${settings.languages.join(' and ')}`;
  };

const chatModel: Examine = async ({ chat: settings }, signal) => {
  const chat = createChatModel(settings);
  if (!chat) return 'none, so answers are quotes; set SHIRABE_MODEL to have them written';
  const stream = chat.stream([{ role: 'user', content: 'Reply with the word OK.' }], {
    signal,
    usage: noUsage(),
  });
  const reply = stream[Symbol.asyncIterator]();
  await reply.next();
  await reply.return?.();
  return `${chat.name} at ${publicAddress(settings.base_url)} replies`;
};

const messages: Examine = async ({ natsUrl, natsSecurity }) => {
  if (!natsUrl) return 'in this process';
  await (await natsTransport(natsUrl, natsSecurity)).close();
  return `NATS at ${natsUrl.split(',').map(publicAddress).join(', ')}`;
};

const gateway: Examine = async (settings, signal) => {
  const lock = settings.url ? undefined : lockHome(settings.home);
  lock?.release();
  if (lock && settings.databaseUrl && (await isInUse(settings.databaseUrl)))
    return { warning: 'It runs elsewhere on this database. Set SHIRABE_URL and SHIRABE_KEY to check it.' };
  if (lock) return 'not running; each command hosts the services itself, and "shirabe up" keeps them up';
  // One request to each service behind it.
  const collections = await withClient(settings, signal, async (client) => {
    await client.send('POST', '/v1/grade', { answer: 'OK.', sources: [] });
    await client.send('POST', '/v1/search', { query: 'test', k: 1 });
    return client.all(Collection, '/v1/collections');
  });
  return `${publicAddress(settings.url ?? hostAddress(settings.home) ?? '')} accepts the key, reaches every service and has ${count(collections.length, 'collection')}`;
};

const textGoes: Examine = (settings) =>
  Promise.resolve(outbound(settings).join(', and ') || 'nowhere outside this deployment');

const local = ({
  embedding,
  embedding_models,
  reranking,
  entailment,
}: CliSettings): Record<string, Examine> => ({
  'Data folder': dataFolder,
  Database: database,
  'Research vectors': vectorStore('qdrant'),
  'Dev vectors': vectorStore('chroma'),
  'Embedding model': embeddingModel(DEFAULT_EMBEDDING, embedding),
  ...Object.fromEntries(
    Object.entries(embedding_models).map(([name, one]) => [`Model ${name}`, embeddingModel(name, one)]),
  ),
  ...(reranking.model !== 'none' && { 'Reranking model': crossEncoder('reranking') }),
  ...(entailment.model !== 'none' && { 'Entailment model': crossEncoder('entailment') }),
  'Chat model': chatModel,
  Messages: messages,
  'Text goes to': textGoes,
});

export async function* runChecks(
  loadSettings: () => CliSettings,
  signal: AbortSignal,
): AsyncGenerator<Check> {
  yield { name: 'Shirabe', status: 'ok', detail: `${version} on Node ${process.versions.node}` };
  let settings: CliSettings;
  try {
    settings = loadSettings();
  } catch (error) {
    yield { name: 'Settings', status: 'failed', detail: messageOf(error) };
    return;
  }
  // With a remote gateway, this machine's folder and models play no part.
  for (const [name, examine] of Object.entries({
    ...(settings.url ? {} : local(settings)),
    Gateway: gateway,
  })) {
    signal.throwIfAborted();
    yield await examine(settings, signal).then(
      (found): Check =>
        typeof found === 'string'
          ? { name, status: 'ok', detail: found }
          : { name, status: 'warning', detail: found.warning },
      (error: unknown): Check => ({ name, status: 'failed', detail: messageOf(error) }),
    );
  }
}
