import { RunStatus, ShirabeError, type TraceContext } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { agentOperation, agentReport, begin, counter, inTrace, timer, type Log } from '@shirabe/telemetry';
import type { StoredRun } from './store.ts';

const runs = counter('runs_total', 'Runs that have ended.', ['agent', 'status']);
const duration = timer('run_duration_seconds', 'Time from the start of a run to its end.', [
  'agent',
  'status',
]);
// Not by collection: anyone may read the metrics, and a restricted collection's name is a secret.
const routes = counter('routes_total', 'Runs by the RAG services that they searched, or "none".', ['rag']);
const degradations = counter('degradations_total', 'Runs by what they had to do without.', [
  'component',
  'code',
]);

// From zero, so that the first failure shows as a rise.
for (const status of RunStatus.exclude(['running']).options) runs.inc({ agent: 'answer', status }, 0);

/** Where a run hangs in its trace: under the request that started it, on whichever replica. */
export function traceOfRun({ id, brief }: StoredRun): TraceContext {
  return { ...brief.trace, run_id: id };
}

export interface ObservedRun {
  trace: TraceContext;
  /** For the one replica that sees the run end. One that hands it over leaves it open. */
  end(db: Database, ended: StoredRun): Promise<void>;
}

async function servicesOf(db: Database, collections: string[]): Promise<string[]> {
  if (collections.length === 0) return ['none'];
  const rows = await db
    .selectFrom('collections')
    .select('service')
    .distinct()
    .where('name', 'in', collections)
    .execute();
  return rows.map(({ service }) => service);
}

/** The span, the LangSmith tree, the metrics and the line of log for a run. */
export function observeRun(run: StoredRun, log: Log): ObservedRun {
  const { id: run_id, agent, brief } = run;
  // Each stretch between two pauses is a span of its own, so that days of waiting don't count as work.
  const { id, at } = brief.resumed ?? { id: run_id, at: run.created_at };
  const durable = { id, startedAt: Date.parse(at) };
  const observation = begin(
    { ...agentOperation({ ...run, run_id, question: brief.request.question }), durable },
    traceOfRun(run),
  );
  return {
    trace: observation.trace,
    async end(db, { status, outcome }) {
      const { usage, error, route } = outcome;
      const ms = Math.max(0, Date.now() - durable.startedAt);
      const degraded = outcome.degraded.map(({ component, code }) => ({ component, code }));
      runs.inc({ agent, status });
      duration.observe({ agent, status }, ms / 1000);
      for (const labels of degraded) degradations.inc(labels);
      inTrace(observation.trace, () =>
        log.info({ agent, status, ms, usage, degraded, error: error?.code }, 'Run ended'),
      );
      observation.end(agentReport({ ...outcome, status }), error ? new ShirabeError(error) : undefined);
      for (const rag of await servicesOf(db, route.collections)) routes.inc({ rag });
    },
  };
}
