import type { Database, DatabaseAddress } from '@shirabe/database';
import type { Embedder, Embedders, Reranker } from '@shirabe/models';
import type { Log } from '@shirabe/telemetry';
import type { VectorSettings, VectorStores } from './indexes/stores.ts';
import type { Parser } from './ingestion/parser.ts';

/** The search worker opens the database for itself, by its address. */
export interface RagOptions extends DatabaseAddress {
  db: Database;
  /** The default embedding model. */
  embedder: Embedder;
  /** Those that a collection may name instead. */
  embedders?: Embedders;
  /** Settles close calls. With none, the fused order stands. */
  reranker?: Reranker;
  vectors?: VectorSettings;
  log: Log;
}

/** What tells one RAG service from another. Its first collection takes its name. */
export interface RagIdentity {
  service: string;
  description: string;
}

/** What a service's work runs on. */
export interface Rag {
  service: string;
  db: Database;
  embedders: Pick<Embedders, 'names' | 'get'>;
  reranker?: Reranker;
  vectors: VectorStores;
  parser: Parser;
  log: Log;
}
