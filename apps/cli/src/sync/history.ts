import { git, gitFields, type GitOptions } from './git.ts';

export interface LastCommit {
  commit: string;
  date: string;
  /** A shallow clone's history ends here, so the file may be older. */
  isCutOff: boolean;
}

/** What git knows of a folder in a checkout. Paths are in NFC, from that folder. */
export interface History {
  /** Of the wanted files that are as they were committed. `path` is git's own, from the repository's root. */
  commits: Map<string, LastCommit & { path: string }>;
  submodules: string[];
  remote?: string;
}

const LOG = ['--format=%H %ct %P', '--raw', '-c', '--root', '--no-renames', '--no-abbrev', '-z'];
const PLAIN = ['--no-show-signature', '--no-color', '--no-relative'];

/** One pass over the log, which ends once each path's content has been met. A merge counts if it made that content. */
async function lastCommits(
  folder: string,
  blobs: Map<string, string>,
  isShallow: boolean,
  options: GitOptions,
): Promise<Map<string, LastCommit>> {
  const found = new Map<string, LastCommit>();
  if (blobs.size === 0) return found;
  let last: LastCommit | undefined;
  let blob: string | undefined;
  // Under log.follow, git would look for renames, and fetch old content to find them.
  const unfollowed = { ...options, config: ['log.follow=false'] };
  for await (const field of gitFields(folder, ['log', ...LOG, ...PLAIN, 'HEAD', '--', '.'], unfollowed)) {
    const words = field.trim().split(' ');
    if (blob !== undefined) {
      if (last && blobs.get(field) === blob && !found.has(field)) found.set(field, last);
      if (found.size === blobs.size) break;
      blob = undefined;
    } else if (words[0]?.startsWith(':')) blob = words.at(-2);
    else if (words[0] && words[1]) {
      const date = new Date(Number(words[1]) * 1000).toISOString();
      last = { commit: words[0], date, isCutOff: isShallow && words.length === 2 };
    }
  }
  return found;
}

async function remoteOf(folder: string, options: GitOptions): Promise<string | undefined> {
  // Git fails when nothing matches.
  const found = await git(folder, ['config', '-z', '--get-regexp', '^remote\\..*\\.url$'], options).catch(
    () => [],
  );
  return (found.find((entry) => entry.startsWith('remote.origin.url\n')) ?? found[0])?.split('\n')[1];
}

export async function readHistory(
  folder: string,
  wanted: ReadonlySet<string>,
  signal: AbortSignal,
): Promise<History> {
  const options = { signal };
  const [[place = ''], tree, edited, remote] = await Promise.all([
    git(folder, ['rev-parse', '--is-shallow-repository', '--show-prefix'], options),
    git(folder, ['ls-tree', '-r', '-z', '--full-name', 'HEAD'], options),
    git(
      folder,
      [
        'diff',
        '--name-only',
        '-z',
        '--no-renames',
        '--no-relative',
        '--ignore-submodules',
        'HEAD',
        '--',
        '.',
      ],
      options,
    ),
    remoteOf(folder, options),
  ]);
  const [isShallow, prefix = ''] = place.split('\n');
  const local = (path: string): string => path.normalize('NFC').slice(prefix.normalize('NFC').length);

  const blobs = new Map<string, string>();
  const submodules: string[] = [];
  for (const entry of tree) {
    const [, type, blob = '', path = ''] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(entry) ?? [];
    if (type === 'commit') submodules.push(local(path));
    else if (wanted.has(local(path))) blobs.set(path, blob);
  }
  for (const path of edited) blobs.delete(path);

  const found = await lastCommits(folder, blobs, isShallow === 'true', options);
  const commits = new Map([...found].map(([path, last]) => [local(path), { ...last, path }]));
  return { commits, submodules, remote };
}
