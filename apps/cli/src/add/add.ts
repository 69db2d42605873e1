import { Collection, hasCode, JobAccepted, ShirabeError, type JobFailure } from '@shirabe/contracts';
import { supportedExtensions } from '@shirabe/documents';
import { path, type Client } from '../client/client.ts';
import { sum, waitForJobs } from '../client/jobs.ts';
import type { Input } from './inputs.ts';
import { documentUploads, fileUploads } from './uploads.ts';

export interface AddOptions {
  description?: string;
  service?: string;
  groups?: string[];
  encoding?: string;
  moved?: boolean;
}

export interface AddReport {
  collection: string;
  /** Whether the collection was made for this. */
  created: boolean;
  total: number;
  completed: number;
  unchanged: number;
  failures: JobFailure[];
  /** Files in folders whose format Shirabe doesn't read. */
  skipped: string[];
  job_ids: string[];
}

async function ensureCollection(
  client: Client,
  name: string,
  { description, service }: AddOptions,
): Promise<boolean> {
  const existing = await client
    .json(Collection, 'GET', path`/v1/collections/${name}`)
    .catch((error: unknown) => {
      if (!hasCode(error, 'not_found')) throw error;
    });
  if (!existing) {
    // Another command may be making it at this moment.
    return client.send('POST', '/v1/collections', { name, description: description ?? '', service }).then(
      () => true,
      (error: unknown) => {
        if (!hasCode(error, 'already_exists')) throw error;
        return false;
      },
    );
  }
  if (service && service !== existing.service) {
    throw new ShirabeError(
      'conflict',
      `"${name}" is held by the service ${existing.service}. Leave --service out, or choose another name.`,
    );
  }
  if (description !== undefined) await client.send('PATCH', path`/v1/collections/${name}`, { description });
  return false;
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
  if (empty)
    throw new ShirabeError(
      'invalid_request',
      `${empty.ref} holds no file that Shirabe reads (${supportedExtensions.join(', ')}).`,
    );
  const clash = folders.find((one) =>
    folders.some((other) => other.source === one.source && other.ref !== one.ref),
  );
  if (clash)
    throw new ShirabeError(
      'conflict',
      `Two of the paths are named "${clash.source}". Add them one at a time, with --name.`,
    );

  const created = await ensureCollection(client, collection, options);
  for (const { source, ref } of folders) {
    await client.send('PUT', path`/v1/collections/${collection}/sources/${source}`, {
      ref,
      moved: options.moved,
    });
  }

  const unsent: JobFailure[] = [];
  const reading = { ...options, fail: (failure: JobFailure) => unsent.push(failure) };
  const ids: string[] = [];
  for (const input of inputs) {
    for await (const upload of input.kind === 'files'
      ? fileUploads(input.source, input.files, reading)
      : documentUploads(input.path, reading)) {
      ids.push(
        (await client.json(JobAccepted, 'POST', path`/v1/collections/${collection}/documents`, upload))
          .job_id,
      );
    }
  }

  const jobs = await waitForJobs(client, ids);
  const stopped = jobs.flatMap(({ id, status, error }) =>
    status === 'done'
      ? []
      : [{ id: `job ${id}`, code: error?.code ?? status, detail: error?.detail ?? `It was ${status}.` }],
  );
  return {
    collection,
    created,
    total: sum(jobs, (job) => job.total) + unsent.length,
    completed: sum(jobs, (job) => job.completed),
    unchanged: sum(jobs, (job) => job.unchanged),
    failures: [...unsent, ...jobs.flatMap((job) => job.failures), ...stopped],
    skipped: folders.flatMap(({ skipped }) => skipped),
    job_ids: ids,
  };
}
