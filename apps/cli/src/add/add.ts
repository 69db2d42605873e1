import { ShirabeError } from '@shirabe/contracts';
import { path, type Client } from '../client/client.ts';
import { stoppedJobs, sum, waitForJobs } from '../client/jobs.ts';
import { ensureCollection, type CollectionOptions } from './collection.ts';
import { nothingToRead, type Input } from './inputs.ts';
import type { Notes } from './notes.ts';
import { documentUploads, fileUploads, sendUploads, type UploadOptions } from './uploads.ts';

export interface AddOptions extends CollectionOptions {
  groups?: string[];
  encoding?: string;
  moved?: boolean;
}

export interface AddReport extends Notes {
  collection: string;
  /** Whether the collection was made for this. */
  created: boolean;
  total: number;
  completed: number;
  unchanged: number;
  job_ids: string[];
}

/** Sends the inputs to a collection, making it if need be, and waits until they can be found. */
export async function addInputs(
  client: Client,
  collection: string,
  inputs: Input[],
  options: AddOptions,
): Promise<AddReport> {
  const folders = inputs.filter((input) => input.kind === 'files');
  const empty = folders.find(({ files }) => files.length === 0);
  if (empty) throw nothingToRead(empty.ref);
  const clash = folders.find((one) =>
    folders.some((other) => other.source === one.source && other.ref !== one.ref),
  );
  if (clash)
    throw new ShirabeError(
      'conflict',
      `Two of the paths are named "${clash.source}". Add them one at a time, with --name.`,
    );

  const created = !(await ensureCollection(client, collection, options));
  for (const { source, ref } of folders) {
    await client.send('PUT', path`/v1/collections/${collection}/sources/${source}`, {
      ref,
      moved: options.moved,
    });
  }

  const unsent = folders.flatMap(({ failures }) => failures);
  const left_out = folders.flatMap(({ leftOut }) => leftOut);
  const reading: UploadOptions = {
    ...options,
    fail: (failure) => unsent.push(failure),
    leaveOut: (file, reason) => left_out.push({ path: file.path, reason }),
  };
  const ids: string[] = [];
  for (const input of inputs) {
    const uploads =
      input.kind === 'files'
        ? fileUploads(input.source, input.files, reading)
        : documentUploads(input.path, reading);
    ids.push(...(await sendUploads(client, collection, uploads)));
  }

  const jobs = await waitForJobs(client, ids);
  return {
    collection,
    created,
    total: sum(jobs, (job) => job.total) + unsent.length,
    completed: sum(jobs, (job) => job.completed),
    unchanged: sum(jobs, (job) => job.unchanged),
    failures: [...unsent, ...jobs.flatMap((job) => job.failures), ...stoppedJobs(jobs)],
    warnings: jobs.flatMap((job) => job.warnings),
    skipped: folders.flatMap(({ skipped }) => skipped),
    left_out,
    job_ids: ids,
  };
}
