import { realpath, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { isSupported } from '@shirabe/documents';
import { glob } from 'tinyglobby';

export interface InputFile {
  path: string;
  id: string;
}

/** One path from the command line. */
export type Input =
  | { kind: 'documents'; path: string }
  | { kind: 'files'; source: string; ref: string; files: InputFile[]; skipped: string[] };

const jsonLines = new Set(['.jsonl', '.ndjson']);

/** In a folder, a file with no extension is more often a program or a key than a README. */
function isDocument(file: string): boolean {
  return extname(file) === ''
    ? /^(?:readme|changelog|license|notice)$/i.test(basename(file))
    : isSupported(file);
}

/** A folder gives its readable files, without hidden ones, installed packages or links. */
export async function findInput(path: string, name?: string): Promise<Input> {
  const ref = await realpath(path).catch((error: unknown) => {
    throw new ShirabeError('not_found', `${path} can't be read (${messageOf(error)}). Check the path.`);
  });
  if (!(await stat(ref)).isDirectory()) {
    if (jsonLines.has(extname(path).toLowerCase())) return { kind: 'documents', path };
    const id = (name ?? basename(path)).normalize('NFC');
    return { kind: 'files', source: id, ref, files: [{ path, id }], skipped: [] };
  }

  const source = (name ?? basename(ref)).normalize('NFC');
  const found = (
    await glob('**/*', { cwd: ref, ignore: ['**/node_modules/**'], followSymbolicLinks: false })
  ).sort();
  return {
    kind: 'files',
    source,
    ref,
    files: found
      .filter(isDocument)
      .map((file) => ({ path: join(ref, file), id: `${source}/${file}`.normalize('NFC') })),
    skipped: found.filter((file) => !isDocument(file)).map((file) => join(path, file)),
  };
}
