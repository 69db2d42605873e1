import type { EventEmitter } from 'node:events';
import type { ConfigFile, evaluatorMessages } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import type { ChatModel } from '@shirabe/models';
import type { Log } from '@shirabe/telemetry';
import type { RagClients } from './services/library.ts';

/** What the router agent runs on. */
export interface Router {
  db: Database;
  log: Log;
  settings: Pick<ConfigFile, 'answer' | 'overload' | 'tuning'>;
  chat: ChatModel | undefined;
  clients: RagClients;
  evaluator: Api<typeof evaluatorMessages>;
  /** Emits a run's id when this replica changes it. Changes made by other replicas are found by polling. */
  changes: EventEmitter;
}
