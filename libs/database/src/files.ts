import { createHash, randomUUID } from 'node:crypto';
import { ShirabeError, type UploadedDocument } from '@shirabe/contracts';
import { batches } from './batches.ts';
import type { Database } from './tables.ts';

export interface StoredDocument {
  file_id: string;
  /** SHA-256 of the bytes. */
  digest: string;
  fields: UploadedDocument;
}

/** Stores one document's bytes for an upload. Until a RAG service takes the upload, nothing else refers to them. */
export async function storeUpload(
  db: Database,
  upload: { id: string; position: number; fields: UploadedDocument; bytes: Uint8Array },
): Promise<void> {
  const { id, position, fields, bytes } = upload;
  const file_id = randomUUID();
  const digest = createHash('sha256').update(bytes).digest('hex');
  await db.insertInto('files').values({ id: file_id, bytes }).execute();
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

const ABANDONED_AFTER_MS = 3_600_000;

/** Deletes an upload that was refused, along with any that a crash left behind. */
export async function discardUpload(db: Database, id: string): Promise<void> {
  const abandoned = new Date(Date.now() - ABANDONED_AFTER_MS).toISOString();
  await db.transaction().execute(async (trx) => {
    const rows = await trx
      .deleteFrom('uploads')
      .where((eb) => eb('id', '=', id).or('created_at', '<', abandoned))
      .returning('file_id')
      .execute();
    await deleteFiles(
      trx,
      rows.map(({ file_id }) => file_id),
    );
  });
}

export async function readFile(db: Database, id: string): Promise<Uint8Array> {
  const file = await db.selectFrom('files').select('bytes').where('id', '=', id).executeTakeFirst();
  if (!file) throw new ShirabeError('not_found', 'The file was just replaced or deleted. Ask for it again.');
  return file.bytes;
}

export async function deleteFiles(db: Database, ids: readonly string[]): Promise<void> {
  for (const batch of batches(ids)) await db.deleteFrom('files').where('id', 'in', batch).execute();
}
