import { setTimeout } from 'node:timers/promises';
import { ragAddress, ROUTER_ADDRESS } from '@shirabe/contracts';
import { ragServices, type Database } from '@shirabe/database';
import { gauge } from '@shirabe/telemetry';

// These describe the whole deployment, so every process gives the same figures: take their max, not their sum.

const isUp = gauge('database_up', 'Whether the database answered this scrape.', []);
const jobs = gauge('jobs', 'Jobs that have not ended.', ['owner', 'kind', 'status']);
const sources = gauge('sources', 'Sources that sync: ok, failing, or stopped once overdue.', [
  'rag',
  'status',
]);
const oldestSuccess = gauge(
  'source_oldest_success_timestamp_seconds',
  'The last success of the source that has gone longest without one.',
  ['rag'],
);

/** Well inside the 10 seconds that Prometheus gives a scrape. */
const WAIT_MS = 2000;
const UNFINISHED = ['queued', 'running'] as const;

async function read(db: Database) {
  return {
    services: await ragServices(db),
    backlog: await db
      .selectFrom('jobs')
      .select(({ fn }) => ['owner', 'kind', 'status', fn.countAll<number>().as('count')])
      .where('status', 'in', UNFINISHED)
      .groupBy(['owner', 'kind', 'status'])
      .execute(),
    // By service, as the names of collections and sources may be restricted.
    synced: await db
      .selectFrom('sources')
      .innerJoin('collections', 'collections.id', 'sources.collection_id')
      .select(['service as rag', 'last_success_at', 'last_error', 'due_at', 'status'])
      .where('deleted_at', 'is', null)
      // What was only added is not expected to come again.
      .where('status', '!=', 'added')
      .execute(),
  };
}

type Figures = Awaited<ReturnType<typeof read>>;

/** A source that is syncing keeps its last outcome, so that an alert does not clear at each new try. */
function statusOf({ due_at, last_error, status }: Figures['synced'][number]): string {
  if (due_at !== null && Date.parse(due_at) <= Date.now()) return 'stopped';
  if (status === 'partial') return status;
  return last_error === null ? 'ok' : 'failing';
}

function show({ services, backlog, synced }: Figures): void {
  // An autoscaler must be able to tell an empty queue from a missing figure.
  for (const status of UNFINISHED) {
    jobs.set({ owner: ROUTER_ADDRESS, kind: 'run', status }, 0);
    for (const rag of services) jobs.set({ owner: ragAddress(rag), kind: 'ingest', status }, 0);
  }
  // All of the router's jobs are runs, in one queue.
  for (const { count, owner, kind, status } of backlog)
    jobs.inc({ owner, kind: owner === ROUTER_ADDRESS ? 'run' : kind, status }, count);
  for (const rag of services) {
    const own = synced.filter((source) => source.rag === rag);
    for (const status of ['ok', 'partial', 'failing', 'stopped'])
      sources.set({ rag, status }, own.filter((source) => statusOf(source) === status).length);
    const oldest = own.flatMap(({ last_success_at }) => last_success_at ?? []).sort()[0];
    if (oldest) oldestSuccess.set({ rag }, Date.parse(oldest) / 1000);
  }
}

/** Sets the gauges from the database. While it is down they are absent, never stale or zero. */
export function databaseGauges(db: Database): () => Promise<void> {
  // Shared, so that no number of scrapes takes more than one connection.
  let reading: Promise<Figures | undefined> | undefined;
  return async () => {
    reading ??= read(db)
      .catch(() => undefined)
      .finally(() => (reading = undefined));
    const figures = await Promise.race([reading, setTimeout(WAIT_MS, undefined, { ref: false })]);
    for (const one of [jobs, sources, oldestSuccess]) one.reset();
    isUp.set(figures ? 1 : 0);
    if (figures) show(figures);
  };
}
