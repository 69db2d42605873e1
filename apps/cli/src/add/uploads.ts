import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import {
  DocumentId,
  formatBytes,
  limits,
  messageOf,
  NewDocument,
  parseOrRefuse,
  ShirabeError,
  type JobFailure,
} from '@shirabe/contracts';
import { decodeText } from '@shirabe/documents';
import { z } from 'zod';
import type { InputFile } from './inputs.ts';

/** The body of one request to the documents route. */
export type Upload = FormData | { documents: NewDocument[] };

export interface UploadOptions {
  groups?: string[];
  encoding?: string;
  /** Hears of each document that can't be sent. The others still go. */
  fail: (failure: JobFailure) => void;
}

const BATCH_BYTES = 8 * 2 ** 20;
const BATCH_DOCUMENTS = 2000;

function failureOf(id: string, error: unknown): JobFailure {
  return {
    id,
    code: error instanceof ShirabeError ? error.code : 'unreadable_document',
    detail: messageOf(error),
  };
}

function checkSize(bytes: number): number {
  if (bytes > limits.documentBytes)
    throw new ShirabeError('too_large', `It is over ${formatBytes(limits.documentBytes)}. Split it.`);
  return bytes;
}

/** Reads items into batches of bounded size, so that memory holds one request at a time. */
async function* inBatches<Item extends { id: string }, Read>(
  items: Iterable<Item>,
  read: (item: Item) => Promise<[Read, number]> | [Read, number],
  fail: UploadOptions['fail'],
): AsyncGenerator<Read[]> {
  let batch: Read[] = [];
  let bytes = 0;
  for (const item of items) {
    try {
      const [value, size] = await read(item);
      batch.push(value);
      bytes += size;
    } catch (error) {
      fail(failureOf(item.id, error));
    }
    if (bytes < BATCH_BYTES && batch.length < BATCH_DOCUMENTS) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

export async function* fileUploads(
  source: string,
  files: InputFile[],
  { groups, encoding, fail }: UploadOptions,
): AsyncGenerator<Upload> {
  const read = async ({
    path,
    id,
  }: InputFile): Promise<[{ id: string; file: File; modified: Date }, number]> => {
    const { size, mtime } = await stat(path);
    checkSize(size);
    return [
      {
        id: parseOrRefuse(DocumentId, id, 'Its id'),
        file: new File([await readFile(path)], basename(path)),
        modified: mtime,
      },
      size,
    ];
  };
  for await (const batch of inBatches(files, read, fail)) {
    const form = new FormData();
    form.set('source', source);
    if (groups) form.set('groups', JSON.stringify(groups));
    if (encoding) form.set('encoding', encoding);
    for (const { id, file, modified } of batch) {
      form.append('id', id);
      form.append('modified_at', modified.toISOString());
      form.append('file', file);
    }
    yield form;
  }
}

/** Exports often number their rows, and a number is as good an id as its digits. */
const Line = z.preprocess((line) => {
  const numbered = z.looseObject({ id: z.int() }).safeParse(line).data;
  return numbered ? { ...numbered, id: String(numbered.id) } : line;
}, NewDocument);

export async function* documentUploads(
  path: string,
  { groups, encoding, fail }: UploadOptions,
): AsyncGenerator<Upload> {
  let text: string;
  try {
    text = decodeText(await readFile(path), encoding);
  } catch (error) {
    fail(failureOf(path, error));
    return;
  }
  const lines = text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() === '' ? [] : [{ id: `${path}:${at + 1}`, line }]));
  const read = ({ line }: { line: string }): [NewDocument, number] => {
    const size = checkSize(Buffer.byteLength(line));
    return [{ groups, ...parseOrRefuse(Line, parseLine(line), 'Not a document') }, size];
  };
  for await (const documents of inBatches(lines, read, fail)) yield { documents };
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    throw new ShirabeError('invalid_request', `Each line must be one JSON object: ${messageOf(error)}`);
  }
}
