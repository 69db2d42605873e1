import {
  ragAddress,
  ragMessages,
  ROUTER_ADDRESS,
  routerMessages,
  ShirabeError,
  type ConfigFile,
  type feedbackMessages,
  type gapMessages,
} from '@shirabe/contracts';
import { Repeater, type Database } from '@shirabe/database';
import { connect, type Api, type Transport } from '@shirabe/messaging';
import type { Log } from '@shirabe/telemetry';
import { listGaps } from '../gaps/gaps.ts';
import { giveFeedback } from './give.ts';
import { listFeedback } from './list.ts';
import { purgeDeleted } from './purge.ts';
import type { Reach } from './sources.ts';

export interface FeedbackOptions {
  db: Database;
  transport: Transport;
  log: Log;
}

export interface FeedbackDesk {
  handlers: Api<typeof feedbackMessages & typeof gapMessages>;
  close(): Promise<void>;
}

const PURGE_EVERY_MS = 2000;

function refuse(): never {
  throw new ShirabeError(
    'unavailable',
    'This evaluator was started with no database, so it keeps no feedback.',
  );
}

export function reachOf({ db, transport }: FeedbackOptions): Reach {
  return {
    db,
    router: connect(transport, ROUTER_ADDRESS, routerMessages),
    rag: (service) => connect(transport, ragAddress(service), ragMessages),
  };
}

export function startFeedback(settings: Pick<ConfigFile, 'gaps'>, options?: FeedbackOptions): FeedbackDesk {
  if (!options)
    return {
      handlers: { giveFeedback: refuse, listFeedback: refuse, gaps: refuse },
      close: () => Promise.resolve(),
    };
  const { log } = options;
  const reach = reachOf(options);
  const purger = new Repeater((signal) => purgeDeleted(reach, signal), PURGE_EVERY_MS, log);
  purger.start();
  return {
    handlers: {
      giveFeedback: (given, call) => giveFeedback(reach, given, call),
      listFeedback: (page, call) => listFeedback(reach, page, call),
      gaps: (query, call) => listGaps(reach, settings.gaps, query, call),
    },
    close: () => purger.stop(),
  };
}
