import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { batches } from '@shirabe/database';
import { chromaProgram } from '@shirabe/testing/chroma';
import { freePort } from '@shirabe/testing/free-port';
import { requireProgram } from '@shirabe/testing/programs';
import { isListening, startServer, type RunningServer } from '@shirabe/testing/server';
import { ChromaClient } from 'chromadb';
import { z } from 'zod';
import { poster } from '../speed/load.ts';
import { openDataFolder, readPassages } from '../speed/stored.ts';
import { MODEL_FOLDER } from './embedder.ts';

/** What a peer's server is started with, as JSON. */
export const PeerSettings = z.object({
  port: z.int(),
  chroma_port: z.int(),
  chat_url: z.string(),
  collections: z.array(z.string()),
  model_folder: z.string(),
});

export interface Peer {
  ask(question: string): Promise<string>;
  /** The documents of the best `k` passages, from the retriever that it answers with. */
  retrieve(question: string, collection: string, k: number): Promise<string[]>;
}

export interface PeerOptions {
  /** The data folder whose passages and vectors they get. */
  home: string;
  collections: string[];
  /** Chroma's folder, which is filled once and then reused. */
  chroma: string;
  /** An interpreter that has bench/llamaindex/requirements.txt. */
  python: string;
  chatUrl: string;
}

export const PEERS = ['usual graph', 'LlamaIndex'] as const;

const QUIET = { ANONYMIZED_TELEMETRY: 'False', LANGSMITH_TRACING: 'false', HF_HUB_OFFLINE: '1' };

async function serve(
  command: string,
  args: (port: number) => string[],
): Promise<RunningServer & { port: number }> {
  const port = await freePort();
  const launch = { command, args: args(port), env: QUIET, isReady: () => isListening(port) };
  return {
    port,
    ...(await startServer(`http://127.0.0.1:${port}`, () => ({ ...launch, stopSignal: 'KILL' }))),
  };
}

/** With Chroma's default index. Its distance is Euclidean, which ranks vectors of unit length as cosine does. */
async function fillChroma(port: number, { home, collections }: PeerOptions): Promise<void> {
  const client = new ChromaClient({ host: '127.0.0.1', port });
  const db = openDataFolder(home);
  for (const name of collections) {
    const store = await client.getOrCreateCollection({ name, embeddingFunction: null });
    const passages = await readPassages(db, name);
    for (const batch of batches(passages.slice(await store.count()))) {
      await store.add({
        ids: batch.map(({ id }) => String(id)),
        embeddings: batch.map(({ vector }) => [...vector]),
        documents: batch.map(({ text }) => text),
        metadatas: batch.map(({ document_id }) => ({ source: document_id })),
      });
    }
  }
  await db.destroy();
}

/** Runs `use` while Chroma serves the data folder's passages. Each peer that it starts is a process of its own. */
export async function withPeers<Result>(
  options: PeerOptions,
  use: (start: (name: (typeof PEERS)[number]) => Promise<Peer>) => Promise<Result>,
): Promise<Result> {
  const path = resolve(options.chroma);
  const chroma = await serve(requireProgram(chromaProgram), (port) => [
    'run',
    '--path',
    path,
    '--host',
    '127.0.0.1',
    '--port',
    `${port}`,
  ]);
  const servers = [chroma];
  const programs = {
    'usual graph': [process.execPath, 'usual-graph.ts'],
    LlamaIndex: [resolve(options.python), '../../llamaindex/router.py'],
  } as const;
  try {
    await fillChroma(chroma.port, options);
    return await use(async (name) => {
      const [command, script] = programs[name];
      const { collections, chatUrl: chat_url } = options;
      const settings = { collections, chat_url, chroma_port: chroma.port, model_folder: MODEL_FOLDER };
      const file = fileURLToPath(new URL(script, import.meta.url));
      const server = await serve(command, (port) => [file, JSON.stringify({ ...settings, port })]);
      servers.push(server);
      const post = poster(server.url);
      return {
        ask: (question) => post('/', { question }, z.string().min(1)),
        retrieve: (question, collection, k) => post('/', { question, collection, k }, z.array(z.string())),
      };
    });
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}
