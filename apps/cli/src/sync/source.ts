import { existsSync } from 'node:fs';
import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ShirabeError } from '@shirabe/contracts';
import { Environment } from '../settings/environment.ts';
import { withClone } from './clone.ts';
import { parseRemote } from './remote.ts';

/** A folder or a repository to mirror. */
export interface Source {
  name: string;
  /** The path, or the URL without its credentials. */
  ref: string;
  isRemote: boolean;
  /** Gives the folder that holds its files as they are now. */
  open<Result>(use: (folder: string) => Promise<Result>): Promise<Result>;
}

interface SourceOptions {
  name?: string;
  branch?: string;
  /** The folder that holds all clones. */
  cache: string;
  signal: AbortSignal;
}

const MOST_LINKS = 40;

/** As `realpath`, also for a folder that is not there just now, so that its failure is put down to the right source. */
async function resolveLinks(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined) return real;
  const parent = await resolveLinks(dirname(path), links);
  const target = links < MOST_LINKS ? await readlink(path).catch(() => undefined) : undefined;
  return target === undefined
    ? join(parent, basename(path))
    : resolveLinks(resolve(parent, target), links + 1);
}

export async function findSource(address: string, options: SourceOptions): Promise<Source> {
  const { branch, cache, signal } = options;
  const named = (own: string): string => {
    const name = (options.name ?? own).normalize('NFC');
    if (!['', '.', '..'].includes(name)) return name;
    throw new ShirabeError(
      'invalid_request',
      'The source needs a name to start its ids. Give one with --name.',
    );
  };

  const remote = existsSync(address) ? undefined : parseRemote(address);
  if (remote) {
    // The command line can be read by every user of the machine, and this writes over it.
    if (remote.login.token) process.title = `shirabe sync ${remote.url}`;
    const env = Environment.pick({ SHIRABE_GIT_USERNAME: true, SHIRABE_GIT_TOKEN: true }).parse(process.env);
    const login = {
      username: env.SHIRABE_GIT_USERNAME?.trim() || undefined,
      token: env.SHIRABE_GIT_TOKEN?.trim() || undefined,
    };
    return {
      name: named(remote.name),
      ref: branch ? `${remote.url}#${branch}` : remote.url,
      isRemote: true,
      open: (use) => withClone(remote, { cache, branch, login, signal }, use),
    };
  }

  if (!existsSync(address) && /^[^/]*:[^/]*@/.test(address))
    throw new ShirabeError(
      'invalid_request',
      'The source is neither a folder nor a git URL. Start it with https://.',
    );
  if (branch !== undefined)
    throw new ShirabeError(
      'invalid_request',
      '--branch is for a git URL. For a local repository, give file:///PATH.',
    );
  const ref = await resolveLinks(resolve(address));
  return { name: named(basename(ref)), ref, isRemote: false, open: (use) => use(ref) };
}
