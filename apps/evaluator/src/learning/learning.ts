import {
  EVALUATOR_ADDRESS,
  releaseMessages,
  requireRole,
  ShirabeError,
  type ConfigFile,
} from '@shirabe/contracts';
import { JobWorker, Repeater } from '@shirabe/database';
import type { Api, Call } from '@shirabe/messaging';
import type { ChatModel } from '@shirabe/models';
import { mapValues } from 'es-toolkit';
import { reachOf, type FeedbackOptions } from '../feedback/feedback.ts';
import { activateRelease, rollBack } from '../releases/activation.ts';
import { eraseOrphans } from '../releases/erasure.ts';
import { getRelease, listChanges, listReleases } from '../releases/listing.ts';
import { dropDrafts, RELEASES_TURN } from '../releases/store.ts';
import { optimize } from './job.ts';
import {
  cancelOptimization,
  getOptimization,
  OPTIMIZE_JOB,
  startIfDue,
  startOptimization,
} from './optimizations.ts';

type Handlers = Api<typeof releaseMessages>;

export interface Learning {
  handlers: Handlers;
  close(): Promise<void>;
}

const ERASE_EVERY_MS = 2000;
const SCHEDULE_EVERY_MS = 60_000;
const POLL_MS = 1000;
/** Five attempts then span over a minute, which outlasts another service's restart. */
const RETRY_MS = 5000;

function forAdmins(handlers: Handlers): Handlers {
  return mapValues(handlers, (handle) => (input: never, call: Call) => {
    requireRole(call.caller, 'admin');
    return handle(input, call);
  }) as Handlers;
}

export const noLearning: Learning = {
  handlers: mapValues(releaseMessages, () => (): never => {
    throw new ShirabeError(
      'unavailable',
      'This evaluator was started with no database, so it keeps no releases.',
    );
  }),
  close: () => Promise.resolve(),
};

export function startLearning(
  settings: ConfigFile,
  chat: ChatModel | undefined,
  options: FeedbackOptions,
): Learning {
  const { db, log } = options;
  const { learning } = settings;
  const optimiser = { ...reachOf(options), settings, chat };
  const worker = new JobWorker({
    db,
    log,
    owner: EVALUATOR_ADDRESS,
    kind: OPTIMIZE_JOB,
    turn: RELEASES_TURN,
    concurrency: 1,
    pollMs: POLL_MS,
    retryMs: RETRY_MS,
    run: (job) => optimize(optimiser, job),
    giveUp: dropDrafts,
  });
  const scheduleMs = Math.min(SCHEDULE_EVERY_MS, (learning.every_hours ?? 1) * 3_600_000);
  const parts = [
    worker,
    new Repeater(() => eraseOrphans(db), ERASE_EVERY_MS, log),
    new Repeater(() => startIfDue(db, learning), Math.max(POLL_MS, scheduleMs), log),
  ];
  for (const part of parts) part.start();

  return {
    handlers: forAdmins({
      async optimize(asked, { caller }) {
        const accepted = await startOptimization(db, learning, caller.subject, asked);
        worker.wake();
        return accepted;
      },
      getOptimization: ({ id }) => getOptimization(db, id),
      async cancelOptimization({ id }) {
        await cancelOptimization(db, id);
        worker.interrupt(id);
        return {};
      },
      listReleases: (page) => listReleases(db, page),
      getRelease: ({ id }) => getRelease(db, id),
      listChanges: ({ id, ...query }, { caller }) => listChanges(db, caller.subject, id, query),
      activateRelease: ({ id }, { caller }) => activateRelease(db, id, caller.subject),
      rollBack: (_, { caller }) => rollBack(db, caller.subject),
    }),
    async close() {
      await Promise.all(parts.map((part) => part.stop()));
    },
  };
}
