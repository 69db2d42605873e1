import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { tryLock } from '@shirabe/database/lock';
import { git, GitSilent, type GitOptions } from './git.ts';
import { loginOptions, type Login, type Remote } from './remote.ts';

export interface CloneOptions {
  /** The folder that holds all clones. */
  cache: string;
  branch?: string;
  login: Login;
  signal: AbortSignal;
}

/** Checking out fetches the files' content, and git shows no progress for that. */
const CHECKOUT_MS = 900_000;
const FETCH = ['--progress', '--no-tags', '--no-recurse-submodules'];
const AS_COMMITTED = 'core.autocrlf=false';

function checkOut(folder: string, commit: string, options: GitOptions): Promise<unknown> {
  return git(folder, ['reset', '--hard', commit], { ...options, silenceMs: CHECKOUT_MS });
}

async function update(folder: string, branch: string | undefined, options: GitOptions): Promise<void> {
  await git(folder, ['fetch', ...FETCH, '--', 'origin', branch ?? 'HEAD'], options);
  await checkOut(folder, 'FETCH_HEAD', options);
  await git(folder, ['clean', '-ffdxq'], options);
}

/** The whole history dates the files, but only their present content is fetched. */
async function clone(
  folder: string,
  url: string,
  branch: string | undefined,
  options: GitOptions,
): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  const shape = ['--filter=blob:none', '--single-branch', '--no-checkout', '--origin=origin'];
  await git(
    '.',
    ['clone', ...FETCH, ...shape, ...(branch ? [`--branch=${branch}`] : []), '--', url, draft],
    options,
  );
  await checkOut(draft, 'HEAD', options);
  await rm(folder, { recursive: true, force: true });
  await rename(draft, folder);
}

/** Brings the cached clone of a repository up to date, and keeps other syncs off it while it is used. */
export async function withClone<Result>(
  remote: Remote,
  { cache, branch, login, signal }: CloneOptions,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const key = createHash('sha256')
    .update(`${remote.url}#${branch ?? ''}`)
    .digest('hex');
  const folder = join(cache, key.slice(0, 32));
  await mkdir(cache, { recursive: true, mode: 0o700 }).catch((cause: unknown) => {
    const detail = `The cache can't be made (${messageOf(cause)}). Set SHIRABE_CACHE to a folder that you can write.`;
    throw new ShirabeError('invalid_settings', detail, { cause });
  });
  let unlock: (() => void) | undefined;
  while (!(unlock = tryLock(`${folder}.lock`))) await setTimeout(200, undefined, { signal });

  const { config = [], ...secret } = loginOptions(remote, login);
  // If the clone's .git is broken, git must not take a repository around the cache for it, and reset that.
  const env = { ...secret.env, GIT_CEILING_DIRECTORIES: cache };
  const options = { ...secret, env, config: [AS_COMMITTED, ...config], signal };
  const refresh = async (): Promise<void> => {
    if (!existsSync(join(folder, '.git'))) return clone(folder, remote.url, branch, options);
    // A sync that was killed may have left the clone broken.
    await update(folder, branch, options).catch((error: unknown) => {
      if (error instanceof GitSilent) throw error;
      return clone(folder, remote.url, branch, options);
    });
  };
  try {
    await refresh().catch((error: unknown) => {
      signal.throwIfAborted();
      if (error instanceof ShirabeError) throw error;
      throw new ShirabeError(
        'unavailable',
        `${remote.url} can't be fetched (${messageOf(error)}). Check the address and the branch. A private repository needs SHIRABE_GIT_USERNAME and SHIRABE_GIT_TOKEN, or an ssh key.`,
      );
    });
    return await use(folder);
  } finally {
    unlock();
  }
}
