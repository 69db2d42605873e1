import type { feedbackMessages } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import type { Api, Transport } from '@shirabe/messaging';
import type { Log } from '@shirabe/telemetry';

export interface FeedbackOptions {
  db: Database;
  transport: Transport;
  log: Log;
}

export interface FeedbackDesk {
  handlers: Api<typeof feedbackMessages>;
  close(): Promise<void>;
}

export function startFeedback(_options?: FeedbackOptions): FeedbackDesk {
  return { handlers: {}, close: () => Promise.resolve() };
}
