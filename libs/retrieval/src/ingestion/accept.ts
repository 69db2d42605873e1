import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import { ragAddress, type Caller } from '@shirabe/contracts';
import {
  batches,
  deleteFiles,
  enqueueJob,
  recordProgress,
  takeUpload,
  type CollectionRow,
  type Database,
  type StoredDocument,
} from '@shirabe/database';
import stableStringify from 'fast-json-stable-stringify';
import { pinGroups, setGroups } from '../documents/attributes.ts';
import { findRefusals } from './refusals.ts';

export const INGEST_JOB = 'ingest';

/**
 * Turns an upload into pending versions and the job that builds them. This transaction fixes the order
 * of writes and applies changes of groups; it reads no content.
 */
export async function acceptUpload(
  trx: Database,
  caller: Caller,
  collection: CollectionRow,
  id: string,
): Promise<void> {
  const documents = await takeUpload(trx, id);
  for (const { fields } of documents)
    if (fields.file_name !== null) fields.encoding ??= collection.encoding ?? undefined;
  const job = { id, kind: INGEST_JOB, owner: ragAddress(collection.service), subject: caller.subject };
  const isNew = await enqueueJob(trx, {
    ...job,
    collection: collection.name,
    payload: collection.id,
    total: documents.length,
  });
  if (!isNew) return;

  const refusals = await findRefusals(trx, caller, collection.id, documents);
  for (const batch of batches([...refusals.keys()]))
    await deleteFiles(
      trx,
      batch.map(({ file_id }) => file_id),
    );
  await recordProgress(trx, id, { failures: [...refusals.values()] });
  const accepted = documents.filter((document) => !refusals.has(document));

  const sources = [...new Set(accepted.flatMap(({ fields }) => fields.source ?? []))];
  await trx
    .updateTable('sources')
    .set({ last_success_at: new Date().toISOString() })
    .where('collection_id', '=', collection.id)
    .where('name', 'in', sources)
    // A sync says for itself when it has succeeded.
    .where('status', '=', 'added')
    .execute();

  for (const batch of batches(accepted)) await queueWrites(trx, collection.id, id, batch);
}

async function queueWrites(
  trx: Database,
  collection_id: number,
  job_id: string,
  batch: StoredDocument[],
): Promise<void> {
  const rows = await trx
    .insertInto('documents')
    .values(batch.map(({ fields }) => ({ collection_id, id: fields.id, sequence: 1 })))
    .onConflict((conflict) =>
      conflict
        .columns(['collection_id', 'id'])
        .doUpdateSet((eb) => ({ sequence: eb('documents.sequence', '+', 1) })),
    )
    .returning(['id', 'key', 'sequence'])
    .execute();
  const rowById = new Map(rows.map((row) => [row.id, row]));
  const writes = batch.flatMap((document) => {
    const row = rowById.get(document.fields.id);
    return row ? [{ ...document, ...row }] : [];
  });

  await overtakeWrites(
    trx,
    rows.map(({ key }) => key),
  );
  const regrouped = writes.flatMap(({ key, fields: { groups } }) => (groups ? [{ key, groups }] : []));
  await pinGroups(
    trx,
    regrouped.map(({ key }) => key),
  );
  await setGroups(trx, regrouped);
  const created_at = new Date().toISOString();
  await trx
    .insertInto('versions')
    .values(
      writes.map(({ key, sequence, file_id, digest, fields }) => ({
        collection_id,
        document_key: key,
        sequence,
        state: 'pending' as const,
        job_id,
        file_id,
        file_name: fields.file_name,
        encoding: fields.encoding ?? null,
        digest,
        fingerprint: fingerprintOf({ digest, fields }),
        title: fields.title?.trim() ? fields.title : null,
        url: fields.url ?? null,
        source: fields.source ?? null,
        modified_at: fields.modified_at ?? null,
        metadata: JSON.stringify(fields.metadata ?? {}),
        created_at,
      })),
    )
    .execute();
}

/** The date is left out: a file that was only touched, or checked out again, is the same document. */
function fingerprintOf({ digest, fields }: Omit<StoredDocument, 'file_id'>): string {
  const { file_name, encoding, title, url, source, metadata } = fields;
  const format = file_name === null ? null : extname(file_name).toLowerCase();
  const parts = [digest, format, encoding, title, url, source, metadata ?? {}];
  return createHash('sha256').update(stableStringify(parts)).digest('hex');
}

export async function retireVersions(trx: Database, versions: readonly { id: number }[]): Promise<void> {
  const ids = versions.map(({ id }) => id);
  await trx.updateTable('versions').set({ state: 'retired' }).where('id', 'in', ids).execute();
}

/** Retires the documents' writes that are pending or shelved, as a later write or delete has been accepted. */
export async function overtakeWrites(trx: Database, keys: readonly number[]): Promise<void> {
  const retire = trx.updateTable('versions').set({ state: 'retired' }).where('document_key', 'in', keys);
  await retire.where('state', '=', 'shelved').execute();
  const overtaken = await retire.where('state', '=', 'pending').returning('job_id').execute();
  for (const [jobId, writes] of Map.groupBy(overtaken, ({ job_id }) => job_id)) {
    await recordProgress(trx, jobId, { unchanged: writes.length });
  }
}
