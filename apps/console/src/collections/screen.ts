import { holdsDependencies, isDocument, isLitter, isSecretName } from '@shirabe/documents/screening';
import ignore, { type Ignore } from 'ignore';
import type { Picked } from './picked.ts';

export interface LeftOut {
  path: string;
  reason: 'secret' | 'dependencies' | 'ignored' | 'format' | 'lfs' | 'list';
}

interface Folder {
  names: Set<string>;
  /** By the name of the ignore file. */
  rules: Map<string, Ignore>;
}

const IGNORE_FILES = ['.gitignore', '.shirabeignore'];

async function foldersOf(picked: Picked[]): Promise<Map<string, Folder>> {
  const folders = new Map<string, Folder>();
  for (const { path, open } of picked) {
    const parts = path.split('/');
    for (const [at, name] of parts.entries()) {
      const key = parts.slice(0, at).join('/');
      const folder = folders.get(key) ?? { names: new Set(), rules: new Map() };
      folders.set(key, folder);
      folder.names.add(name);
      if (at < parts.length - 1 || !IGNORE_FILES.includes(name)) continue;
      const text = (await (await open()).text()).normalize('NFC');
      folder.rules.set(name, ignore({ ignorecase: false, allowRelativePaths: true }).add(text));
    }
  }
  return folders;
}

/** As in git, the innermost file of a kind that speaks of a path decides. */
function isIgnored(folders: Map<string, Folder>, parts: string[], isFolder: boolean): boolean {
  return IGNORE_FILES.some((kind) => {
    for (let at = parts.length - 1; at > 0; at--) {
      const rules = folders.get(parts.slice(0, at).join('/'))?.rules.get(kind);
      const verdict = rules?.test(parts.slice(at).join('/').normalize('NFC') + (isFolder ? '/' : ''));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  });
}

/** The outermost part of the path that keeps a file out. `unseen` is hidden or litter, and goes without a word. */
function obstacle(folders: Map<string, Folder>, file: string): LeftOut | 'unseen' | undefined {
  const parts = file.split('/');
  if (parts.length === 1)
    return /\.(?:jsonl|ndjson)$/i.test(file) ? { path: file, reason: 'list' } : undefined;
  for (const [at, name] of parts.entries()) {
    // The user asked for this folder, whatever its name.
    if (at === 0) continue;
    const path = parts.slice(0, at + 1).join('/');
    const isFolder = path !== file;
    if (isSecretName(path, isFolder)) return { path, reason: 'secret' };
    if (name.startsWith('.') || isLitter(name)) return 'unseen';
    const beside = folders.get(parts.slice(0, at).join('/'))?.names ?? new Set();
    if (isFolder && (holdsDependencies(name, beside) || folders.get(path)?.names.has('pyvenv.cfg')))
      return { path, reason: 'dependencies' };
    if (isIgnored(folders, parts.slice(0, at + 1), isFolder)) return { path, reason: 'ignored' };
    if (!isFolder && !isDocument(name)) return { path, reason: 'format' };
  }
  return undefined;
}

/** Takes from a folder what `shirabe sync` would. A file that was given by itself is sent whatever it is. */
export async function screen(picked: Picked[]): Promise<{ kept: Picked[]; leftOut: LeftOut[] }> {
  const folders = await foldersOf(picked);
  const kept: Picked[] = [];
  const leftOut = new Map<string, LeftOut>();
  for (const file of picked) {
    const found = obstacle(folders, file.path);
    if (found === undefined) kept.push(file);
    else if (found !== 'unseen') leftOut.set(found.path, found);
  }
  return { kept, leftOut: [...leftOut.values()] };
}
