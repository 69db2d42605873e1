import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { DocumentId, parseOrRefuse, ShirabeError } from '@shirabe/contracts';
import PQueue from 'p-queue';
import { dateOf, failureOf, readPlainFile } from '../add/files.ts';
import { documentId, type InputFile } from '../add/inputs.ts';
import type { Notes } from '../add/notes.ts';
import { reasonIn } from '@shirabe/documents/screening';
import { walkFolder } from '../add/walk.ts';
import type { Forge } from './forge.ts';
import { findOrigins } from './origins.ts';

export interface ScannedFile extends InputFile {
  digest: string;
  modifiedAt: string;
  /** Its link and date are only the best that a shallow clone can give. */
  isCutOff?: boolean;
}

export interface Scan extends Notes {
  files: ScannedFile[];
  /** The ids of files and folders that are there, but whose content is unknown. Nothing under one is deleted. */
  unknown: Set<string>;
}

interface Content {
  stamp: string;
  digest: string;
  reason: ReturnType<typeof reasonIn>;
  modifiedAt: string;
}

/** What earlier scans read, by path, so that a watch reads only the files that changed. */
export type Contents = Map<string, Content>;

export interface ScanOptions {
  contents: Contents;
  forge?: Forge;
  onFolder?: (path: string) => void;
  signal: AbortSignal;
}

const FILES_AT_ONCE = 4;
/** Some file systems count time in steps of two seconds, so a newer file could change again under the same stamp. */
const SETTLED_MS = 3000;

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return [ino, size, mtimeMs, ctimeMs].join();
}

async function readContent(path: string, contents: Contents): Promise<Content> {
  const known = contents.get(path);
  if (known && known.stamp === stampOf(await lstat(path))) return known;
  const started = Date.now();
  const { bytes, stats } = await readPlainFile(path);
  const content = {
    stamp: stampOf(stats),
    digest: createHash('sha256').update(bytes).digest('hex'),
    reason: reasonIn(bytes),
    modifiedAt: dateOf(stats),
  };
  if (started - Math.max(stats.mtimeMs, stats.ctimeMs) > SETTLED_MS) contents.set(path, content);
  return content;
}

/** Reads what a source holds now. */
export async function scanFolder(root: string, source: string, options: ScanOptions): Promise<Scan> {
  const { contents, signal } = options;
  const listing = await walkFolder(root, options);
  const origins = await findOrigins(root, listing, options);
  const scan: Scan = {
    files: [],
    unknown: new Set(),
    failures: [],
    warnings: origins.warnings.map(({ path, detail }) => ({
      id: documentId(source, path),
      code: 'no_links',
      detail,
    })),
    skipped: listing.skipped,
    left_out: [
      ...listing.leftOut,
      ...origins.submodules.map((path) => ({ path, reason: 'submodule' as const })),
    ],
  };
  const fail = (file: string, error: unknown): void => {
    scan.failures.push(failureOf(documentId(source, file), error));
    scan.unknown.add(documentId(source, file));
  };
  for (const { path, error } of listing.unreadable) fail(path, error);
  for (const path of origins.submodules) scan.unknown.add(documentId(source, path));

  const queue = new PQueue({ concurrency: FILES_AT_ONCE });
  const ids = new Set<string>();
  for (const file of listing.files) {
    const [id, path] = [documentId(source, file), join(root, file)];
    const isTwin = ids.has(id);
    ids.add(id);
    const read = async (): Promise<void> => {
      parseOrRefuse(DocumentId, id, 'Its id');
      if (isTwin)
        throw new ShirabeError('conflict', 'Another file has this name in another Unicode form. Rename one.');
      const { digest, reason, modifiedAt } = await readContent(path, contents);
      if (reason) scan.left_out.push({ path: file, reason });
      else scan.files.push({ id, path, digest, modifiedAt, ...origins.files.get(file.normalize('NFC')) });
      if (reason === 'lfs') scan.unknown.add(id);
    };
    await queue.onSizeLessThan(FILES_AT_ONCE);
    signal.throwIfAborted();
    void queue.add(() => read().catch((error: unknown) => fail(file, error)));
  }
  await queue.onIdle();

  const present = new Set(scan.files.map(({ path }) => path));
  for (const path of contents.keys()) if (!present.has(path)) contents.delete(path);
  scan.files.sort((a, b) => (a.id < b.id ? -1 : 1));
  return scan;
}
