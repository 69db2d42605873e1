import { setInterval } from 'node:timers/promises';
import { hasCode, messageOf, type SyncReport } from '@shirabe/contracts';
import type { AddOptions } from '../add/add.ts';
import { ensureCollection } from '../add/collection.ts';
import { nothingToRead } from '../add/inputs.ts';
import { count, oneLine } from '../output/terminal.ts';
import { mirror, sourceRoute, type Mirrored, type Target } from './mirror.ts';
import { scanFolder, type ScanOptions } from './scan.ts';

export interface SyncOptions extends AddOptions, Omit<ScanOptions, 'signal'> {
  /** Seconds until the next sync is expected. */
  interval: number;
}

export interface Synced extends Mirrored {
  collection: string;
  source: string;
  ref: string;
  /** Whether the collection was made for this. */
  created: boolean;
}

const HEARTBEAT_SECONDS = 10;
const REPORT_MS = 5000;

/** A source has stopped once it has missed two turns. */
function dueIn(seconds: number): number {
  return 2 * seconds + 5;
}

function outcomeOf({ finished, failures, added, updated, unchanged }: Mirrored): Omit<SyncReport, 'due_in'> {
  const [first] = failures;
  if (!first) return { status: 'ok' };
  const error = `${count(failures.length, 'failure')}, such as ${first.id}: ${first.detail}`;
  // One scanned PDF must not make a source that is kept current look dead.
  return { status: finished && added + updated + unchanged > 0 ? 'partial' : 'failed', error };
}

/** Runs `work` while telling the server that the sync is alive. */
async function withHeartbeat<Result>(
  beat: () => Promise<unknown>,
  work: () => Promise<Result>,
): Promise<Result> {
  const done = new AbortController();
  const beating = (async () => {
    for await (const send of setInterval(HEARTBEAT_SECONDS * 1000, beat, { signal: done.signal }))
      await send().catch(() => undefined);
  })().catch(() => undefined);
  try {
    return await work();
  } finally {
    done.abort();
    // A beat that came after the outcome would overwrite it.
    await beating;
  }
}

/** One whole sync, whose outcome is recorded on the source however it ends. */
export async function syncOnce(target: Target, options: SyncOptions): Promise<Synced> {
  const { client, collection, source } = target;
  const route = sourceRoute(target);
  const state = { isClaimed: false };
  const report = async ({ status, error }: Omit<SyncReport, 'due_in'>, signal = client.signal) => {
    if (!state.isClaimed) return;
    const due_in = dueIn(status === 'syncing' ? HEARTBEAT_SECONDS : options.interval);
    await client.send(
      'POST',
      `${route}/reports`,
      { status, error: error && oneLine(error, 2000), due_in },
      { signal },
    );
  };
  const claim = async (moved?: boolean): Promise<void> => {
    await client.send('PUT', route, { ref: source.ref, moved });
    state.isClaimed = true;
    await report({ status: 'syncing' });
  };

  // No collection is made and no source is moved for a place that turns out to be wrong.
  await claim().catch((error: unknown) => {
    if (!hasCode(error, 'not_found') && !(hasCode(error, 'conflict') && options.moved)) throw error;
  });
  const sync = async (folder: string): Promise<Synced> => {
    const scan = await scanFolder(folder, source.name, { ...options, signal: client.signal });
    const isEmpty = scan.files.length === 0 && scan.failures.length === 0;
    if (isEmpty && !state.isClaimed) throw nothingToRead(source.ref);
    const existing = await ensureCollection(client, collection, options);
    if (!state.isClaimed) await claim(options.moved);
    const encoding = options.encoding ?? existing?.encoding ?? null;
    const mirrored = await mirror(target, folder, scan, { encoding, groups: options.groups });
    if (isEmpty) throw nothingToRead(source.ref);
    return { collection, source: source.name, ref: source.ref, created: !existing, ...mirrored };
  };

  const synced = await withHeartbeat(
    () => report({ status: 'syncing' }, AbortSignal.timeout(REPORT_MS)),
    () => source.open(sync),
  ).catch(async (error: unknown) => {
    const cause = client.signal.aborted ? 'The sync was interrupted.' : messageOf(error);
    // If the gateway is what failed, the source's silence tells.
    await report({ status: 'failed', error: cause }, AbortSignal.timeout(REPORT_MS)).catch(() => undefined);
    throw error;
  });
  await report(outcomeOf(synced));
  return synced;
}
