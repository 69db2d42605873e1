import { constants, type Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { formatBytes, limits, messageOf, ShirabeError, type JobFailure } from '@shirabe/contracts';

export function checkSize(bytes: number): number {
  if (bytes > limits.documentBytes)
    throw new ShirabeError('too_large', `It is over ${formatBytes(limits.documentBytes)}. Split it.`);
  return bytes;
}

/** Checks what it has opened, as the name may have become a link or a pipe since its folder was listed. */
export async function readPlainFile(
  path: string,
  { followsLink = false } = {},
): Promise<{ bytes: Buffer<ArrayBuffer>; stats: Stats }> {
  const file = await open(
    path,
    constants.O_RDONLY | constants.O_NONBLOCK | (followsLink ? 0 : constants.O_NOFOLLOW),
  );
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
    checkSize(stats.size);
    return { bytes: await file.readFile(), stats };
  } finally {
    await file.close();
  }
}

export function failureOf(id: string, error: unknown): JobFailure {
  if (error instanceof ShirabeError) return { id, code: error.code, detail: error.message };
  const remedy = id.includes('\uFFFD') ? 'Give it a name in UTF-8' : 'Check that it is there and may be read';
  return { id, code: 'unreadable_document', detail: `It can't be read (${messageOf(error)}). ${remedy}.` };
}

/** A share may report a time that no four-digit year can hold. */
export function dateOf({ mtimeMs }: Stats): string {
  return new Date(Math.min(Math.max(Math.round(mtimeMs), 0), Date.UTC(9999, 0))).toISOString();
}
