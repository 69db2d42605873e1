import { type routerMessages, type Run } from '@shirabe/contracts';
import { findCollections, inTurn, liveRelease } from '@shirabe/database';
import type { Api, Call } from '@shirabe/messaging';
import { z } from 'zod';
import { explainHandlers } from './explain/handlers.ts';
import { monitoringHandlers } from './monitoring/handlers.ts';
import { rehearse } from './explain/rehearsal.ts';
import { quizHandlers } from './quiz/handlers.ts';
import type { Router } from './router.ts';
import { abstentionHandlers } from './runs/abstentions.ts';
import { findGraph } from './runs/graphs.ts';
import { inspectRun } from './runs/inspection.ts';
import { predictionsOf } from './runs/predictions.ts';
import { presentNewRun, presentRun, presentRuns, readEvents, waitForRun } from './runs/reading.ts';
import { underRelease } from './runs/release.ts';
import type { Runner } from './runs/runner.ts';
import { resumeRun } from './runs/resume.ts';
import { sourcesOf } from './runs/sources.ts';
import { admit, checkInput } from './runs/admission.ts';
import { endRun } from './runs/status.ts';
import { insertRun, listRuns, loadRun, type Brief } from './runs/store.ts';
import { threadHandlers } from './threads/handlers.ts';
import { searchCollections } from './services/search.ts';

export function routerHandlers(router: Router, runner: Runner): Api<typeof routerMessages> {
  const { db, clients, settings, changes } = router;

  async function start(run_id: string, asked: Pick<Brief, 'request' | 'agent'>, call: Call): Promise<Run> {
    const brief = await admit(router, run_id, asked, call);
    const added = await inTurn(db, run_id, (trx) => insertRun(trx, run_id, brief));
    runner.wake();
    return added ? presentNewRun(router, added) : handlers.getRun({ run_id }, call);
  }

  const handlers: Api<typeof routerMessages> = {
    ...threadHandlers(router, runner),
    ...explainHandlers(router),
    ...quizHandlers(router),
    ...abstentionHandlers(router),
    ...monitoringHandlers(router),

    async search({ query, k, filter, collections: names }, call) {
      const collections = await findCollections(db, call.caller, names);
      const release = await liveRelease(db);
      const { tuning } = await underRelease(db, { tuning: settings.tuning, release }, call.caller);
      return searchCollections({ clients, collections, call, tuning, release, filter }, query, k);
    },

    rehearse: (request, call) => rehearse(router, request, call),

    startRun: ({ run_id, request }, call) => start(run_id, { request }, call),

    startAgentRun({ run_id, name, request: { input: given, ...rest } }, call) {
      const graph = findGraph(router, name);
      const input = checkInput(router, graph, given);
      return start(
        run_id,
        { request: { ...rest, question: graph.question(input) }, agent: { name, input } },
        call,
      );
    },

    listAgents: () =>
      Promise.resolve(
        [...router.graphs.values()].map(({ name, description, needsChat, input }) => ({
          name,
          description,
          needs_chat_model: needsChat,
          available: !needsChat || router.chat !== undefined,
          input_schema: z.toJSONSchema(input, { io: 'input' }),
        })),
      ),

    getRun: async ({ run_id }, call) => presentRun(router, await loadRun(db, run_id, call.caller), call),
    inspectRun: ({ run_id }, call) => inspectRun(router, run_id, call),
    awaitRun: async ({ run_id }, call) => presentRun(router, await waitForRun(router, run_id, call), call),
    runEvents: ({ run_id, after }, call) => readEvents(router, run_id, after, call),

    async listRuns(query, call) {
      const { items, next_cursor } = await listRuns(db, call.caller, query);
      return { items: await presentRuns(router, items, call), next_cursor };
    },

    async runBasis({ run_id }, call) {
      const stored = await loadRun(db, run_id, call.caller);
      const sources = await sourcesOf(db, [run_id]);
      return {
        run: await presentRun(router, stored, call),
        standalone: stored.outcome.standalone,
        sources,
        predictions: await predictionsOf(db, run_id),
      };
    },

    async resumeRun({ run_id, request }, call) {
      const after = await resumeRun(router, run_id, request, call);
      runner.wake();
      return { run: await handlers.getRun({ run_id }, call), after };
    },

    async cancelRun({ run_id }, call) {
      await loadRun(db, run_id, call.caller);
      await db.transaction().execute((trx) => endRun(trx, run_id, 'cancelled'));
      runner.interrupt(run_id);
      changes.emit(run_id);
      return handlers.getRun({ run_id }, call);
    },
  };
  return handlers;
}
