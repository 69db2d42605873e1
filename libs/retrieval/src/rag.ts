import type { Database } from '@shirabe/database';
import type { Embedder } from '@shirabe/models';
import type { Log } from '@shirabe/telemetry';
import type { Parser } from './ingestion/parser.ts';

export interface RagOptions {
  db: Database;
  /** The search worker opens the database for itself. */
  databasePath: string;
  embedder: Embedder;
  log: Log;
}

/** What tells one RAG service from another. Its first collection takes its name. */
export interface RagIdentity {
  service: string;
  description: string;
}

/** What a service's background work runs on. */
export interface Rag {
  service: string;
  db: Database;
  embedder: Embedder;
  parser: Parser;
  log: Log;
}
