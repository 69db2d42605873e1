import { formatBytes, limits, type JobAccepted, type JobFailure } from '@shirabe/contracts';
import { reasonIn } from '@shirabe/documents/screening';
import { QueryClient, skipToken, useQuery } from '@tanstack/react-query';
import { api, hasCode, path } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import { session } from '../session/session.ts';
import type { Picked } from './picked.ts';
import { screen, type LeftOut } from './screen.ts';

/** What this tab has given a collection since its report was last dismissed. */
export interface Upload {
  /** Drops that are still being read or sent. */
  sending: number;
  /** Their files that the gateway doesn't have yet. */
  waiting: number;
  jobIds: string[];
  /** Files that could not be sent. */
  failures: JobFailure[];
  leftOut: LeftOut[];
  /** What stopped a drop part way, and how many files that left behind. */
  error: Error | null;
  unsent: number;
}

const NOTHING: Upload = {
  sending: 0,
  waiting: 0,
  jobIds: [],
  failures: [],
  leftOut: [],
  error: null,
  unsent: 0,
};
const BATCH_BYTES = 16 * 2 ** 20;
const BATCH_FILES = 500;

// An upload goes on while the user looks at other views. Its report is kept apart from what was read, which goes when
// a session ends, so that a sender who signs in again learns what was left unsent.
const uploads = new QueryClient({ defaultOptions: { queries: { gcTime: Infinity } } });
session.subscribe(() => {
  if (session.get() === null) uploads.clear();
});

export function useUpload(subject: string, collection: string): Upload | null {
  return (
    useQuery<Upload | null>({ queryKey: [subject, collection], queryFn: skipToken }, uploads).data ?? null
  );
}

export function dismissUpload(subject: string, collection: string): void {
  uploads.setQueryData([subject, collection], null);
}

type Read = { file: File } | { failure: JobFailure } | { leftOut: LeftOut };

async function read({ path: id, open }: Picked): Promise<Read> {
  // The gateway would refuse its whole batch.
  if (/\p{Cc}/u.test(id) || id.length > limits.documentIdCharacters) {
    const detail = `Its path holds a control character, or is over ${limits.documentIdCharacters} characters. Rename it.`;
    return { failure: { id, code: 'name', detail } };
  }
  try {
    const file = await open();
    if (file.size > limits.documentBytes) {
      const detail = `It is over ${formatBytes(limits.documentBytes)}. Split it.`;
      return { failure: { id, code: 'too_large', detail } };
    }
    const reason = id.includes('/') ? reasonIn(await file.text()) : undefined;
    return reason ? { leftOut: { path: id, reason } } : { file };
  } catch (error) {
    return { failure: { id, code: 'unreadable_document', detail: String(error) } };
  }
}

function formOf(batch: [string, File][]): FormData {
  const form = new FormData();
  for (const [id, file] of batch) {
    form.append('id', id);
    form.append('modified_at', new Date(file.lastModified).toISOString());
    form.append('file', file, file.name);
  }
  return form;
}

/** Sends files a batch at a time. It never rejects: what goes wrong is in the collection's `Upload`. */
export async function addFiles(
  subject: string,
  collection: string,
  picked: Promise<Picked[]> | Picked[],
): Promise<void> {
  const key = [subject, collection];
  const began = session.get()?.began;
  const update = (change: (upload: Upload) => Partial<Upload>): void => {
    uploads.setQueryData<Upload | null>(key, (upload) => upload && { ...upload, ...change(upload) });
  };
  const warn = (event: Event): void => event.preventDefault();
  let waiting = 0;
  const count = (more: number): void => {
    waiting += more;
    update((upload) => ({ waiting: upload.waiting + more }));
  };
  async function send(batch: [string, File][]): Promise<void> {
    // Someone else may have signed in by now, and then these stay unsent.
    if (batch.length === 0 || session.get()?.began !== began) return;
    const { job_id } = await api.post<JobAccepted>(
      path`/v1/collections/${collection}/documents`,
      formOf(batch),
    );
    update(({ jobIds }) => ({ jobIds: [...jobIds, job_id] }));
    await refresh('/v1/jobs');
    count(-batch.length);
  }

  if (!uploads.getQueryData<Upload | null>(key)?.sending) uploads.setQueryData(key, NOTHING);
  update(({ sending }) => ({ sending: sending + 1 }));
  addEventListener('beforeunload', warn);
  try {
    const screened = await screen(await picked);
    update(({ leftOut }) => ({ leftOut: [...leftOut, ...screened.leftOut] }));
    count(screened.kept.length);
    let batch: [string, File][] = [];
    let bytes = 0;
    for (const one of screened.kept) {
      const found = await read(one);
      if ('failure' in found) update(({ failures }) => ({ failures: [...failures, found.failure] }));
      if ('leftOut' in found) update(({ leftOut }) => ({ leftOut: [...leftOut, found.leftOut] }));
      if (!('file' in found)) {
        count(-1);
        continue;
      }
      batch.push([one.path, found.file]);
      bytes += found.file.size;
      if (bytes < BATCH_BYTES && batch.length < BATCH_FILES) continue;
      await send(batch);
      [batch, bytes] = [[], 0];
    }
    await send(batch);
  } catch (error) {
    // The sign-in page has told of an ended session.
    if (!hasCode(error, 'unauthorized')) update(() => ({ error: error as Error }));
  } finally {
    removeEventListener('beforeunload', warn);
    update(({ sending, unsent }) => ({ sending: sending - 1, unsent: unsent + waiting }));
    count(-waiting);
  }
}
