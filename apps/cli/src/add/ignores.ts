import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { decodeText } from '@shirabe/documents';
import ignore, { type Ignore } from 'ignore';
import { readPlainFile } from './files.ts';

export const IGNORE_FILES = ['.gitignore', '.shirabeignore'] as const;
type Kind = (typeof IGNORE_FILES)[number];

/** The rules of one ignore file. A folder's rules are a list of these, outermost first. */
export interface Layer {
  kind: Kind;
  folder: string;
  rules: Ignore;
}

function newRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

function pathIn({ folder }: Layer, path: string, isFolder: boolean): string {
  return relative(folder, path).replaceAll(sep, '/').normalize('NFC') + (isFolder ? '/' : '');
}

async function readLayer(kind: Kind, folder: string, name: string = kind): Promise<Layer[]> {
  const path = join(folder, name);
  if (!existsSync(path)) return [];
  const { bytes } = await readPlainFile(path, { followsLink: true });
  // Git reads bytes, so a comment in another encoding is no fault.
  const text = kind === '.gitignore' ? bytes.toString().normalize('NFC') : decodeText(bytes);
  return [{ kind, folder, rules: newRules().add(text) }];
}

/** As in git, the innermost file of a kind that speaks of a path decides. */
export function isIgnored(layers: Layer[], kind: Kind, path: string, isFolder: boolean): boolean {
  for (const layer of layers.toReversed()) {
    if (layer.kind !== kind) continue;
    const { ignored, unignored } = layer.rules.test(pathIn(layer, path, isFolder));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules inside a folder, from those outside it and the names that it holds. */
export async function layersIn(folder: string, outer: Layer[], names: ReadonlySet<string>): Promise<Layer[]> {
  // An inner file may have taken the folder back, and the outer one would still ignore all that is in it.
  const layers = outer.map((layer) => {
    const path = pathIn(layer, folder, true);
    if (!layer.rules.ignores(path)) return layer;
    const literal = path.replace(/[\\*?[\]]/g, '\\$&');
    return { ...layer, rules: newRules().add(layer.rules).add(`!/${literal}`) };
  });
  if (names.has('.git')) layers.push(...(await readLayer('.gitignore', folder, '.git/info/exclude')));
  for (const kind of IGNORE_FILES) if (names.has(kind)) layers.push(...(await readLayer(kind, folder)));
  return layers;
}

/** The folders from the root of its repository down to the one above it. None if it is a root, or in none. */
export function foldersAbove(folder: string): string[] {
  const above: string[] = [];
  for (let at = folder; !existsSync(join(at, '.git')); at = dirname(at)) {
    if (at === dirname(at)) return [];
    above.unshift(dirname(at));
  }
  return above;
}

/** A file that ignores the folder itself has no say in it: the user has asked for that folder. */
export async function layersAbove(folder: string): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const above of foldersAbove(folder)) {
    const names = new Set<string>(['.git', ...IGNORE_FILES]);
    layers.push(...(await layersIn(above, [], names)));
  }
  return layers.filter((layer) => !layer.rules.ignores(pathIn(layer, folder, true)));
}
