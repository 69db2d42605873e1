import type { EventEmitter } from 'node:events';
import type { ConfigFile, evaluatorMessages } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import type { ChatModel } from '@shirabe/models';
import type { Log } from '@shirabe/telemetry';
import type { AgentGraph } from './graphs/graph.ts';
import type { RagClients } from './services/library.ts';
import type { Toolbox } from './services/tools/toolbox.ts';

/** What the router agent runs on. */
export interface Router {
  db: Database;
  log: Log;
  settings: ConfigFile;
  graphs: Map<string, AgentGraph>;
  tools: Toolbox;
  chat: ChatModel | undefined;
  clients: RagClients;
  evaluator: Api<typeof evaluatorMessages>;
  /** Emits a run's id when this replica changes it. Changes made by other replicas are found by polling. */
  changes: EventEmitter;
  /** The runs that this replica is carrying out. */
  carried: Set<string>;
}
