import { begin, counter, inTrace } from '@shirabe/telemetry';
import type { Database } from '../tables.ts';
import type { Lease } from './leases.ts';

interface Queue {
  owner: string;
  kind: string;
}

const documents = counter('documents_total', 'Documents in ingestion jobs that have ended.', [
  'owner',
  'outcome',
]);

const INGEST = 'ingest';
/** Those that someone asked for. Upkeep comes round on its own, again and again in an outage. */
const TRACED_KINDS = [INGEST, 'reindex'];

/** Each attempt is a trace of its own. `attempt` resolves with its failure, if it has one. */
export async function observeJob(
  { owner, kind }: Queue,
  lease: Lease,
  attempt: () => Promise<unknown>,
): Promise<void> {
  if (!TRACED_KINDS.includes(kind)) {
    await attempt();
    return;
  }
  const attributes = {
    'shirabe.job.id': lease.id,
    'shirabe.job.owner': owner,
    'shirabe.job.attempt': lease.attempts,
  };
  const observation = begin({ name: `job ${kind}`, kind: 'consumer', attributes }, undefined);
  observation.end({}, await inTrace(observation.trace, attempt));
}

/** With no counts, it starts the series at zero, so that the first failure shows as a rise. */
export function countDocuments(
  { owner, kind }: Queue,
  { completed = 0, unchanged = 0, failed = 0 }: JobCounts = {},
): void {
  if (kind !== INGEST) return;
  documents.inc({ owner, outcome: 'ingested' }, completed - unchanged);
  documents.inc({ owner, outcome: 'unchanged' }, unchanged);
  documents.inc({ owner, outcome: 'failed' }, failed);
}

type JobCounts = Partial<Record<'completed' | 'unchanged' | 'failed', number>>;

/** What an ingestion job did over all its attempts, on whichever replicas. */
export async function readCounts(db: Database, { kind }: Queue, id: string): Promise<JobCounts | undefined> {
  if (kind !== INGEST) return undefined;
  const row = await db
    .selectFrom('jobs')
    .select(['completed', 'unchanged'])
    .select((eb) =>
      eb
        .selectFrom('job_failures')
        .select(eb.fn.countAll<number>().as('count'))
        .where('job_id', '=', id)
        .as('failed'),
    )
    .where('id', '=', id)
    .executeTakeFirst();
  return row && { ...row, failed: row.failed ?? 0 };
}
