import { createHash, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { ShirabeError, type UploadedDocument } from '@shirabe/contracts';
import { batches } from './batches.ts';
import type { Database } from './tables.ts';

export interface StoredDocument {
  file_id: string;
  /** SHA-256 of the bytes. */
  digest: string;
  fields: UploadedDocument;
}

/** A larger file is kept as several rows, as one statement would hold SQLite, and the event loop, for seconds. */
export const FILE_PART_BYTES = 2 * 2 ** 20;

/** The rows of a file after its first, which has its id. The id of a file in parts ends with their number. */
export function laterParts(id: string): string[] {
  const parts = Number(/\*(\d+)$/.exec(id)?.[1] ?? 1);
  return Array.from({ length: parts - 1 }, (_, at) => `${id}/${at + 1}`);
}

/**
 * Stores one document's bytes for an upload. Until a RAG service takes the upload, nothing else refers to them.
 * Outside a transaction, other work goes on between the parts.
 */
export async function storeUpload(
  db: Database,
  upload: { id: string; position: number; fields: UploadedDocument; bytes: Uint8Array },
): Promise<void> {
  const { id, position, fields, bytes } = upload;
  const parts = Math.ceil(bytes.length / FILE_PART_BYTES);
  const file_id = parts > 1 ? `${randomUUID()}*${parts}` : randomUUID();
  const digest = createHash('sha256').update(bytes).digest('hex');
  // This row goes first, so that whatever a crash leaves of the file can be found.
  await db
    .insertInto('uploads')
    .values({
      id,
      position,
      file_id,
      digest,
      fields: JSON.stringify(fields),
      created_at: new Date().toISOString(),
    })
    .execute();
  for (const [at, part] of [file_id, ...laterParts(file_id)].entries()) {
    if (at > 0) await setImmediate();
    const slice = bytes.subarray(at * FILE_PART_BYTES, (at + 1) * FILE_PART_BYTES);
    await db.insertInto('files').values({ id: part, bytes: slice }).execute();
  }
}

/** Hands an upload's files over to the caller, who must then keep or delete them. Call it in a transaction. */
export async function takeUpload(trx: Database, id: string): Promise<StoredDocument[]> {
  const rows = await trx.deleteFrom('uploads').where('id', '=', id).returningAll().execute();
  return rows
    .sort((a, b) => a.position - b.position)
    .map(({ file_id, digest, fields }) => ({
      file_id,
      digest,
      fields: JSON.parse(fields) as UploadedDocument,
    }));
}

/** Deletes an upload that was refused. */
export async function discardUpload(db: Database, id: string): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await deleteFiles(
      trx,
      (await takeUpload(trx, id)).map(({ file_id }) => file_id),
    );
  });
}

const ABANDONED_AFTER_MS = 3_600_000;

/** Deletes the uploads that a gateway's crash left behind. */
export async function discardAbandonedUploads(db: Database): Promise<void> {
  const before = new Date(Date.now() - ABANDONED_AFTER_MS).toISOString();
  const abandoned = db.selectFrom('uploads').select('id').distinct().where('created_at', '<', before);
  for (const { id } of await abandoned.execute()) await discardUpload(db, id);
}

async function readPart(db: Database, id: string): Promise<Uint8Array> {
  const row = await db.selectFrom('files').select('bytes').where('id', '=', id).executeTakeFirst();
  if (!row) throw new ShirabeError('not_found', 'The file was just replaced or deleted. Ask for it again.');
  return row.bytes;
}

/** Holds one part at a time. A file that is gone fails here, before any reply has begun. */
export async function streamFile(db: Database, id: string): Promise<Readable> {
  async function* parts(first: Uint8Array): AsyncGenerator<Uint8Array> {
    yield first;
    for (const part of laterParts(id)) {
      await setImmediate();
      yield await readPart(db, part);
    }
  }
  return Readable.from(parts(await readPart(db, id)), { objectMode: false });
}

export async function readFile(db: Database, id: string): Promise<Uint8Array> {
  return Buffer.concat((await (await streamFile(db, id)).toArray()) as Uint8Array[]);
}

export async function deleteFiles(db: Database, ids: readonly string[]): Promise<void> {
  for (const batch of batches(ids.flatMap((id) => [id, ...laterParts(id)])))
    await db.deleteFrom('files').where('id', 'in', batch).execute();
}
