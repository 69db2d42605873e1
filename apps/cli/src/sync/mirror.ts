import { relative } from 'node:path';
import { hasCode, Job, limits, ShirabeError, SourceDocument } from '@shirabe/contracts';
import type { Notes } from '../add/notes.ts';
import { fileUploads, sendUploads } from '../add/uploads.ts';
import { path, type Client } from '../client/client.ts';
import { stoppedJobs, waitForJobs } from '../client/jobs.ts';
import { count } from '../output/terminal.ts';
import { planSync, wouldEmpty, type Reading } from './plan.ts';
import type { Scan } from './scan.ts';
import type { Source } from './source.ts';

export interface Target {
  client: Client;
  collection: string;
  source: Source;
}

export interface Mirrored extends Notes {
  /** Files that were to be documents, the failed ones included. */
  total: number;
  added: number;
  updated: number;
  unchanged: number;
  deleted: number;
  /** False if a job failed or was cancelled. */
  finished: boolean;
  job_ids: string[];
}

export function sourceRoute({ collection, source }: Target): string {
  return path`/v1/collections/${collection}/sources/${source.name}`;
}

/** A write that is queued in a job which this key can't see counts as unfinished, as it can't be waited for. */
async function heldDocuments(target: Target): Promise<SourceDocument[]> {
  const documents = await target.client.all(SourceDocument, `${sourceRoute(target)}/documents`);
  const pending = documents.filter(({ state }) => state === 'pending');
  for (const [id, writes] of Map.groupBy(pending, ({ job_id }) => job_id)) {
    await target.client.json(Job, 'GET', path`/v1/jobs/${id}`).catch((error: unknown) => {
      if (!hasCode(error, 'not_found')) throw error;
      for (const write of writes) write.state = 'unfinished';
    });
  }
  return documents;
}

async function change(target: Target, field: 'deleted' | 'redated', items: unknown[]): Promise<void> {
  // Small enough for a request, however long the ids are.
  const size = limits.pageSize;
  for (let from = 0; from < items.length; from += size)
    await target.client.send('PATCH', `${sourceRoute(target)}/documents`, {
      [field]: items.slice(from, from + size),
    });
}

/** Makes the source's documents those of a scan of `folder`. */
export async function mirror(
  target: Target,
  folder: string,
  scan: Scan,
  reading: Reading,
): Promise<Mirrored> {
  const { client, collection, source } = target;
  const held = await heldDocuments(target);
  const plan = planSync(scan, held, reading);
  if (wouldEmpty(plan, held.length))
    throw new ShirabeError(
      'conflict',
      `${source.ref} holds none of the ${count(held.length, 'document')} that it gave before, so nothing was changed. Check that it is mounted and not ignored. To delete them on purpose, run: shirabe remove ${collection} --source ${JSON.stringify(source.name)}`,
    );

  const failures = [...scan.failures];
  const left_out = [...scan.left_out];
  const unsent = new Set<string>();
  // New ids go first and deletions last, so that a moved file finds its passages' embeddings still there.
  const files = [...plan.added, ...plan.updated];
  client.needsModel ||= files.length > 0;
  const uploads = fileUploads(source.name, files, {
    groups: reading.groups,
    encoding: reading.encoding ?? undefined,
    fail: (failure) => failures.push(failure),
    leaveOut(file, reason) {
      unsent.add(file.id);
      left_out.push({ path: relative(folder, file.path), reason });
    },
  });
  const job_ids = await sendUploads(client, collection, uploads);
  const queued = plan.same.filter(({ state }) => state === 'pending');
  const jobs = await waitForJobs(client, [...new Set([...queued.map(({ job_id }) => job_id), ...job_ids])]);
  const stopped = stoppedJobs(jobs);
  await change(target, 'redated', plan.redated);
  const deleted = stopped.length === 0 ? plan.deleted : [];
  await change(target, 'deleted', deleted);

  // An earlier sync's job may also tell of files that have changed since.
  const awaited = new Map(queued.map(({ id, job_id }) => [id, job_id]));
  const notesOf = (field: 'failures' | 'warnings') =>
    jobs.flatMap((job) =>
      job[field].filter(({ id }) => job_ids.includes(job.id) || awaited.get(id) === job.id),
    );
  const allFailures = [
    ...failures,
    ...plan.same.flatMap(({ failure }) => failure ?? []),
    ...notesOf('failures'),
  ];
  const missing = new Set([...allFailures.map(({ id }) => id), ...unsent]);
  if (stopped.length > 0)
    for (const { id, state } of await heldDocuments(target)) if (state !== 'current') missing.add(id);
  const countIn = (some: { id: string }[]): number => some.filter(({ id }) => !missing.has(id)).length;
  return {
    total: scan.files.length + scan.failures.length,
    added: countIn(plan.added),
    updated: countIn(plan.updated),
    unchanged: countIn(plan.same),
    deleted: deleted.length,
    finished: stopped.length === 0,
    failures: [...stopped, ...allFailures.sort((a, b) => (a.id < b.id ? -1 : 1))],
    warnings: [...scan.warnings, ...notesOf('warnings')],
    skipped: scan.skipped,
    left_out,
    job_ids,
  };
}
