import type { threadMessages } from '@shirabe/contracts';
import type { Api } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { presentRun } from '../runs/reading.ts';
import type { Runner } from '../runs/runner.ts';
import { loadRun } from '../runs/store.ts';
import { forkThread } from './fork.ts';
import { deleteThread, getThread, listThreads } from './threads.ts';
import { inspectCheckpoint, threadHistory } from './time-travel.ts';

export function threadHandlers(router: Router, runner: Runner): Api<typeof threadMessages> {
  const { db } = router;
  return {
    listThreads: (query, { caller }) => listThreads(db, caller, query),
    getThread: ({ thread_id, ...query }, call) => getThread(router, thread_id, query, call),
    threadHistory: ({ thread_id, ...query }, { caller }) => threadHistory(db, caller, thread_id, query),
    getCheckpoint: ({ thread_id, checkpoint_id }, call) =>
      inspectCheckpoint(router, thread_id, checkpoint_id, call),

    async deleteThread({ thread_id }, { caller }) {
      const cancelled = await db.transaction().execute((trx) => deleteThread(trx, caller.subject, thread_id));
      for (const id of cancelled) {
        runner.interrupt(id);
        router.changes.emit(id);
      }
      return {};
    },

    async forkThread({ thread_id, run_id, request }, call) {
      await forkThread(router, thread_id, run_id, request, call);
      runner.wake();
      return presentRun(router, await loadRun(db, run_id, call.caller), call);
    },
  };
}
