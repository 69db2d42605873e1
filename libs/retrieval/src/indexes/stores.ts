import type { Settings } from '@shirabe/contracts';
import { isPostgres, type Database } from '@shirabe/database';
import { failingFast } from './failing-fast.ts';
import { fts5Index } from './fts5.ts';
import type { KeywordIndex } from './keyword-index.ts';
import { postgresKeywordIndex } from './postgres-keywords.ts';
import { postgresVectorStore } from './postgres-vectors.ts';
import { sqliteVecStore } from './sqlite-vec.ts';
import type { VectorServer, VectorStore } from './vector-store.ts';

export const IN_DATABASE = 'database';

/** The server that a service keeps its vectors on: at most one of the two. */
export type VectorSettings = Pick<Settings, 'qdrant' | 'chroma'>;

export function openKeywordIndex(db: Database, id: number): KeywordIndex {
  return (isPostgres(db) ? postgresKeywordIndex : fts5Index)(db, id);
}

/** Where one service's vectors are. */
export interface VectorStores {
  /** Where new indexes go. */
  store: string;
  /** The server's name and version, or null with no server. Throws if it can't be reached. */
  describe(): Promise<string | null>;
  /** Undefined for an index on a server that this service no longer has the address of. */
  open(db: Database, index: { id: number; store: string; name: string }): VectorStore | undefined;
}

/** A client is loaded only when its server is named. */
export async function connectVectorServer({
  qdrant,
  chroma,
}: VectorSettings): Promise<VectorServer | undefined> {
  if (qdrant) return (await import('./qdrant.ts')).qdrantServer(qdrant);
  return chroma && (await import('./chroma.ts')).chromaServer(chroma);
}

export async function openVectorStores(settings: VectorSettings = {}): Promise<VectorStores> {
  const connected = await connectVectorServer(settings);
  const server = connected && failingFast(connected);
  const serverKind = settings.qdrant ? 'qdrant' : 'chroma';
  return {
    store: server ? serverKind : IN_DATABASE,
    describe: async () => (await connected?.describe()) ?? null,
    open(db, { id, store, name }) {
      if (store === IN_DATABASE) return (isPostgres(db) ? postgresVectorStore : sqliteVecStore)(db, id);
      return store === serverKind ? server?.open(name) : undefined;
    },
  };
}
