import { realpath, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { messageOf, ShirabeError, type JobFailure } from '@shirabe/contracts';
import { supportedExtensions } from '@shirabe/documents';
import { failureOf } from './files.ts';
import type { LeftOut } from '@shirabe/documents/screening';
import { walkFolder } from './walk.ts';

export interface InputFile {
  path: string;
  id: string;
  /** The user gave this very file, so it is sent whatever it holds. */
  isNamed?: boolean;
  url?: string;
  /** In place of the file's own date. */
  modifiedAt?: string;
}

interface Files {
  kind: 'files';
  source: string;
  ref: string;
  files: InputFile[];
  skipped: string[];
  leftOut: LeftOut[];
  failures: JobFailure[];
}

/** One path from the command line. */
export type Input = { kind: 'documents'; path: string } | Files;

const jsonLines = new Set(['.jsonl', '.ndjson']);

export function documentId(source: string, path: string): string {
  return `${source}/${path}`.normalize('NFC');
}

export function nothingToRead(ref: string): ShirabeError {
  const kinds = supportedExtensions.slice(0, 12).join(', ');
  return new ShirabeError(
    'invalid_request',
    `${ref} holds no file that Shirabe reads (such as ${kinds}), apart from any that are hidden, ignored or secret.`,
  );
}

export async function findInput(path: string, name?: string): Promise<Input> {
  const ref = await realpath(path).catch((error: unknown) => {
    throw new ShirabeError('not_found', `${path} can't be read (${messageOf(error)}). Check the path.`);
  });
  if (!(await stat(ref)).isDirectory()) {
    if (jsonLines.has(extname(path).toLowerCase())) return { kind: 'documents', path };
    const id = (name ?? basename(path)).normalize('NFC');
    const files = [{ path, id, isNamed: true }];
    return { kind: 'files', source: id, ref, files, skipped: [], leftOut: [], failures: [] };
  }

  const source = (name ?? basename(ref)).normalize('NFC');
  const { files, skipped, leftOut, unreadable } = await walkFolder(ref, { takesAllProse: true });
  return {
    kind: 'files',
    source,
    ref,
    files: files.map((file) => ({ path: join(path, file), id: documentId(source, file) })),
    skipped: skipped.map((file) => join(path, file)),
    leftOut: leftOut.map((one) => ({ ...one, path: join(path, one.path) })),
    failures: unreadable.map((folder) => failureOf(documentId(source, folder.path), folder.error)),
  };
}
