import { watch, type FSWatcher } from 'node:fs';
import { extname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { IGNORE_FILES } from '../add/ignores.ts';
import { isDocument } from '@shirabe/documents/screening';

/** Lets a program finish saving, and gathers a burst of changes into one sync. */
const SETTLE_MS = 1000;
const AFTER_FAILURE_SECONDS = 5;

/** A name with no extension may be a folder. */
function matters(name: string | null): boolean {
  if (name === null || IGNORE_FILES.some((file) => file === name)) return true;
  return !name.startsWith('.') && (extname(name) === '' || isDocument(name));
}

function watchFolder(folder: string, onChange: () => void): FSWatcher[] {
  try {
    return [watch(folder, (_event, name) => matters(name) && onChange()).on('error', onChange)];
  } catch {
    // The system may be out of watches, or the share may have none.
    return [];
  }
}

/**
 * Syncs until the signal aborts: every `interval` seconds, as no event comes from a network share or a remote,
 * and sooner on a change in a folder that the last sync named. `sync` says whether it got through.
 */
export async function keepSyncing(
  sync: (onFolder: (path: string) => void) => Promise<boolean>,
  interval: number,
  signal: AbortSignal,
): Promise<void> {
  let failures = 0;
  while (!signal.aborted) {
    const changed = new AbortController();
    const watchers: FSWatcher[] = [];
    try {
      const isThrough = await sync((folder) => watchers.push(...watchFolder(folder, () => changed.abort())));
      failures = isThrough ? 0 : failures + 1;
      const seconds = isThrough ? interval : Math.min(interval, AFTER_FAILURE_SECONDS * 2 ** (failures - 1));
      await setTimeout(seconds * 1000, undefined, {
        signal: AbortSignal.any([signal, changed.signal]),
      }).catch(() => setTimeout(SETTLE_MS, undefined, { signal }).catch(() => undefined));
    } finally {
      for (const watcher of watchers) watcher.close();
    }
  }
}
