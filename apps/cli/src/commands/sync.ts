import { dirname, join } from 'node:path';
import { hasCode, messageOf, toProblem } from '@shirabe/contracts';
import { InvalidArgumentError, Option } from 'commander';
import type { AddOptions } from '../add/add.ts';
import { describeNotes } from '../add/notes.ts';
import { withClient } from '../client/client.ts';
import { inert, print, printJson, tell } from '../output/terminal.ts';
import { forges, type Forge } from '../sync/forge.ts';
import type { Target } from '../sync/mirror.ts';
import { findSource } from '../sync/source.ts';
import { syncOnce, type Synced, type SyncOptions } from '../sync/sync.ts';
import { keepSyncing } from '../sync/watch.ts';
import { withAddOptions } from './add.ts';
import type { Register } from './command.ts';

interface Options extends AddOptions {
  name?: string;
  branch?: string;
  forge?: Forge;
  watch?: boolean;
  interval?: number;
  json?: boolean;
}

const UNITS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };
const DAY = 86_400;
/** A timer holds about 24 days. */
const LONGEST_WATCH = 20 * DAY;
const WATCH_SECONDS = 30;

function seconds(text: string): number {
  const [, number, unit = ''] = /^(\d{1,7})([smhd]?)$/.exec(text) ?? [];
  const value = Number(number) * (UNITS[unit] ?? 1);
  if (value >= 1 && value <= 366 * DAY) return value;
  throw new InvalidArgumentError('Give a time from a second to a year, such as 30s, 15m, 6h or 7d.');
}

function describe(synced: Synced): string {
  const { collection, source, created } = synced;
  const counts = (['added', 'updated', 'deleted', 'unchanged'] as const).map(
    (field) => `${synced[field].toLocaleString('en')} ${field}`,
  );
  return [
    ...(created ? [`Made the collection ${collection}.`] : []),
    `Synced ${inert(source)} to ${collection}: ${counts.join(', ')}.`,
    ...describeNotes(synced),
  ].join('\n');
}

/** Prints only what is news: a change, another failure, or a recovery. With `json`, each is one line. */
function watch(target: Target, options: SyncOptions, json = false): Promise<void> {
  const { signal } = target.client;
  let told: string | undefined;
  const sync = async (onFolder: (path: string) => void): Promise<boolean> => {
    try {
      const synced = await syncOnce(target, {
        ...options,
        onFolder: target.source.isRemote ? undefined : onFolder,
      });
      const standing = JSON.stringify([synced.failures, synced.left_out.map(({ path }) => path).sort()]);
      if (synced.added + synced.updated + synced.deleted > 0 || standing !== told)
        print(json ? JSON.stringify(synced) : describe(synced));
      told = standing;
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      // Waiting does not mend a setting or a key that was wrong from the start.
      if (told === undefined && hasCode(error, 'invalid_settings', 'unauthorized', 'forbidden')) throw error;
      if (messageOf(error) !== told) {
        tell(`The sync failed, and will be tried again. ${messageOf(error)}`);
        if (json) print(JSON.stringify({ error: toProblem(error) }));
      }
      told = messageOf(error);
      return false;
    }
  };
  return keepSyncing(sync, Math.min(options.interval, LONGEST_WATCH), signal);
}

export const sync: Register = (program, { settings: load, signal }) => {
  withAddOptions(program.command('sync'))
    .description('mirror a folder or a git repository into a collection, deletions included')
    .argument('<collection>')
    .argument('<source>', 'a folder, or a git URL')
    .option('--branch <name>', "a branch or tag, in place of the repository's default")
    .addOption(
      new Option('--forge <kind>', "for links to files, if the host's name doesn't tell").choices(forges),
    )
    .option('--watch', 'keep syncing until interrupted')
    .option(
      '--interval <time>',
      'between syncs: 30s with --watch, or else how often it is run (1d); a source that misses two has stopped',
      seconds,
    )
    .action(async (collection: string, address: string, given: Options) => {
      const settings = load();
      // `settings.cache` is the models' folder in SHIRABE_CACHE.
      const cache = join(dirname(settings.cache), 'git');
      const source = await findSource(address, { ...given, cache, signal });
      const interval = given.interval ?? (given.watch ? WATCH_SECONDS : DAY);
      const options: SyncOptions = { ...given, interval, contents: new Map() };
      await withClient(settings, signal, async (client) => {
        client.needsModel = false;
        const target = { client, collection, source };
        if (given.watch) return watch(target, options, given.json);
        const synced = await syncOnce(target, options);
        if (given.json) printJson(synced);
        else print(describe(synced));
        if (synced.failures.length > 0) process.exitCode = 1;
      });
    });
};
