import type { Dirent } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { isIgnored, layersAbove, layersIn, type Layer } from './ignores.ts';
import {
  holdsDependencies,
  isDocument,
  isLitter,
  isProse,
  isSecretName,
  type LeftOut,
} from '@shirabe/documents/screening';

/** What a folder holds. Paths are relative to it, with "/" between their parts. */
export interface Listing {
  files: string[];
  /** Files of a kind that Shirabe doesn't read. */
  skipped: string[];
  leftOut: LeftOut[];
  /** Folders whose content is unknown. */
  unreadable: { path: string; error: unknown }[];
  /** The roots of the git checkouts in it. */
  checkouts: string[];
}

export interface WalkOptions {
  /** Takes prose even from what git ignores and from dependencies other than node_modules. */
  takesAllProse?: boolean;
  /** Hears of each folder before it is listed. */
  onFolder?: (path: string) => void;
  signal?: AbortSignal;
}

interface Place {
  path: string;
  layers: Layer[];
  /** Entered only for its prose. */
  isExcluded: boolean;
}

/** Lists the documents in a folder. It follows no link, so it can neither leave the folder nor go in circles. */
export async function walkFolder(root: string, options: WalkOptions = {}): Promise<Listing> {
  const listing: Listing = { files: [], skipped: [], leftOut: [], unreadable: [], checkouts: [] };

  async function enter({ path, layers, isExcluded }: Place): Promise<void> {
    const folder = join(root, path);
    options.onFolder?.(folder);
    const entries = await readdir(folder, { withFileTypes: true });
    const names = new Set(entries.map(({ name }) => name));
    const place = { path, layers: await layersIn(folder, layers, names), isExcluded };
    if (names.has('.git')) listing.checkouts.push(path);
    // A Python environment may have any name.
    if (path !== '' && !isExcluded && names.has('pyvenv.cfg')) {
      listing.leftOut.push({ path, reason: 'dependencies' });
      if (!options.takesAllProse) return;
      place.isExcluded = true;
    }
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) await visit(entry, place, names);
  }

  async function visit(entry: Dirent, place: Place, beside: ReadonlySet<string>): Promise<void> {
    options.signal?.throwIfAborted();
    const { name } = entry;
    const path = posix.join(place.path, name);
    const isFolder = entry.isDirectory();
    const leaveOut = (reason: LeftOut['reason']): void => void listing.leftOut.push({ path, reason });
    if (isIgnored(place.layers, '.shirabeignore', join(root, path), isFolder)) return;

    let isExcluded =
      place.isExcluded || isLitter(name) || isIgnored(place.layers, '.gitignore', join(root, path), isFolder);
    const isSecret = isSecretName(path, isFolder);
    if (isSecret && !place.isExcluded) leaveOut('secret');
    if (name.startsWith('.')) return;

    if (isFolder) {
      if (!isExcluded && holdsDependencies(name, beside)) {
        leaveOut('dependencies');
        isExcluded = true;
      }
      if (isExcluded && (!options.takesAllProse || name === 'node_modules')) return;
      await enter({ path, layers: place.layers, isExcluded }).catch((error: unknown) => {
        options.signal?.throwIfAborted();
        if (!isExcluded) listing.unreadable.push({ path, error });
      });
      return;
    }

    if (isExcluded && !(options.takesAllProse && isProse(name))) return;
    if (!entry.isFile()) leaveOut(entry.isSymbolicLink() ? 'link' : 'special');
    else if (!isDocument(name)) listing.skipped.push(path);
    else if (!isSecret && !(await isPackageMarker(join(root, path), name))) listing.files.push(path);
  }

  try {
    await enter({ path: '', layers: await layersAbove(root), isExcluded: false });
  } catch (cause) {
    options.signal?.throwIfAborted();
    const detail = `${root} can't be read (${messageOf(cause)}). Check that it is mounted and may be read.`;
    throw new ShirabeError('not_found', detail, { cause });
  }
  return listing;
}

/** Python wants these empty files, which would otherwise each fail as an empty document. */
async function isPackageMarker(path: string, name: string): Promise<boolean> {
  return name === '__init__.py' && ((await lstat(path).catch(() => undefined))?.size ?? Infinity) <= 2;
}
