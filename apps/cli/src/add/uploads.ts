import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import {
  DocumentId,
  JobAccepted,
  messageOf,
  NewDocument,
  parseOrRefuse,
  ShirabeError,
  type JobFailure,
} from '@shirabe/contracts';
import { decodeText } from '@shirabe/documents';
import { z } from 'zod';
import { path, type Client } from '../client/client.ts';
import { checkSize, dateOf, failureOf, readPlainFile } from './files.ts';
import type { InputFile } from './inputs.ts';
import { reasonIn, type LeftOut } from '@shirabe/documents/screening';

/** The body of one request to the documents route. */
export type Upload = FormData | { documents: NewDocument[] };

export interface UploadOptions {
  groups?: string[];
  encoding?: string;
  /** Hears of each document that can't be sent. The others still go. */
  fail: (failure: JobFailure) => void;
  /** Hears of each file that its content keeps out. */
  leaveOut: (file: InputFile, reason: LeftOut['reason']) => void;
}

const BATCH_BYTES = 8 * 2 ** 20;
const BATCH_DOCUMENTS = 2000;

/** Reads items into batches of bounded size, so that memory holds one request at a time. */
async function* inBatches<Item extends { id: string }, Read>(
  items: Iterable<Item>,
  read: (item: Item) => Promise<[Read | undefined, number]> | [Read, number],
  fail: UploadOptions['fail'],
): AsyncGenerator<Read[]> {
  let batch: Read[] = [];
  let bytes = 0;
  for (const item of items) {
    try {
      const [value, size] = await read(item);
      if (value !== undefined) batch.push(value);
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
  { groups, encoding, fail, leaveOut }: UploadOptions,
): AsyncGenerator<Upload> {
  const read = async (input: InputFile): Promise<[Record<string, string | File> | undefined, number]> => {
    const { path, isNamed, url = '', modifiedAt } = input;
    const id = parseOrRefuse(DocumentId, input.id, 'Its id');
    const { bytes, stats } = await readPlainFile(path, { followsLink: isNamed });
    const reason = isNamed ? undefined : reasonIn(bytes);
    if (reason) {
      leaveOut(input, reason);
      return [undefined, 0];
    }
    const modified_at = modifiedAt ?? dateOf(stats);
    return [{ id, url, modified_at, file: new File([bytes], basename(path)) }, bytes.length];
  };
  for await (const batch of inBatches(files, read, fail)) {
    const form = new FormData();
    form.set('source', source);
    if (groups) form.set('groups', JSON.stringify(groups));
    if (encoding) form.set('encoding', encoding);
    for (const [name, value] of batch.flatMap((fields) => Object.entries(fields))) form.append(name, value);
    yield form;
  }
}

/** Sends each upload in turn, and gives their jobs' ids. */
export async function sendUploads(
  client: Client,
  collection: string,
  uploads: AsyncIterable<Upload>,
): Promise<string[]> {
  const route = path`/v1/collections/${collection}/documents`;
  const ids: string[] = [];
  for await (const upload of uploads)
    ids.push((await client.json(JobAccepted, 'POST', route, upload)).job_id);
  return ids;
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
