import { join, posix } from 'node:path';
import { messageOf } from '@shirabe/contracts';
import { foldersAbove } from '../add/ignores.ts';
import type { Listing } from '../add/walk.ts';
import { linkerFor, type Forge } from './forge.ts';
import { readHistory } from './history.ts';
import { parseRemote } from './remote.ts';

/** Where a committed file can be seen, and when it last changed. */
export interface Origin {
  url?: string;
  modifiedAt: string;
  /** A shallow clone gives its oldest commit, which changes from one clone to the next. */
  isCutOff: boolean;
}

export interface Origins {
  /** By path, in NFC. */
  files: Map<string, Origin>;
  /** Those that are not checked out. */
  submodules: string[];
  /** Why some files have no link, or no date from git. */
  warnings: { path: string; detail: string }[];
}

function pageOf(remote: string | undefined): URL | undefined {
  try {
    return remote === undefined ? undefined : parseRemote(remote)?.web;
  } catch {
    // A checkout's remote may be of any kind that git knows.
    return undefined;
  }
}

/** Asks each checkout in or around a folder about its files. */
export async function findOrigins(
  root: string,
  listing: Listing,
  { forge, signal }: { forge?: Forge; signal: AbortSignal },
): Promise<Origins> {
  const checkouts = new Set([...listing.checkouts, ...(foldersAbove(root).length > 0 ? [''] : [])]);
  const checkoutOf = (path: string): string => {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    return folder === '' || checkouts.has(folder) ? folder : checkoutOf(folder);
  };
  const filesIn = Map.groupBy(listing.files, checkoutOf);

  const origins: Origins = { files: new Map(), submodules: [], warnings: [] };
  for (const checkout of checkouts) {
    const whole = (path: string): string => posix.join(checkout, path).normalize('NFC');
    const warn = (detail: string): void => void origins.warnings.push({ path: checkout, detail });
    const wanted = (filesIn.get(checkout) ?? []).map((path) =>
      posix.relative(`/${checkout}`, `/${path}`).normalize('NFC'),
    );
    const history = await readHistory(join(root, checkout), new Set(wanted), signal).catch(
      (error: unknown) => {
        signal.throwIfAborted();
        warn(
          `Its files have no links, and their own dates, as git can't read its history (${messageOf(error)}).`,
        );
      },
    );
    if (!history) continue;

    const web = pageOf(history.remote);
    const link = web && linkerFor(web, forge);
    if (web && !link) warn(`Its files have no links. Say what ${web.host} runs, with --forge.`);
    for (const [file, { commit, path, date, isCutOff }] of history.commits)
      origins.files.set(whole(file), { url: link?.(commit, path), modifiedAt: date, isCutOff });
    origins.submodules.push(...history.submodules.map(whole).filter((path) => !checkouts.has(path)));
  }
  return origins;
}
