import type { Caller, JobFailure } from '@shirabe/contracts';
import {
  batches,
  documentAdmits,
  recordProgress,
  type CollectionRow,
  type Database,
} from '@shirabe/database';

// A write that failed or was stopped is shelved with its bytes, so that a retry needs no upload. Like a pending
// one, it is retired by any later write or delete of its document, and that is what makes a retry safe.

export const SHELF_DAYS = 7;

/** Writes that were shelved before this time are due to be purged. */
export function shelfCutoff(): string {
  return new Date(Date.now() - SHELF_DAYS * 86_400_000).toISOString();
}

/**
 * Shelves a job's pending writes, or the one that failed. The shelf gets a copy, so that the purge takes
 * whatever was built for the original out of the indexes.
 */
export async function shelveWrites(
  trx: Database,
  jobId: string,
  failed?: { versionId: number; failure: JobFailure },
): Promise<void> {
  const pending = trx
    .updateTable('versions')
    .set({ state: 'retired' })
    .where('job_id', '=', jobId)
    .where('state', '=', 'pending')
    .returningAll();
  const rows = await (failed ? pending.where('id', '=', failed.versionId) : pending).execute();
  const shelved = {
    id: undefined,
    state: 'shelved' as const,
    failure: failed ? JSON.stringify(failed.failure) : null,
    created_at: new Date().toISOString(),
  };
  for (const batch of batches(rows))
    await trx
      .insertInto('versions')
      .values(batch.map((row) => ({ ...row, ...shelved })))
      .execute();
}

/** Makes a job's shelved writes pending again, but for those that the caller may not read. Returns how many. */
export async function reviveWrites(
  trx: Database,
  caller: Caller,
  { encoding }: CollectionRow,
  jobId: string,
): Promise<number> {
  const shelved = trx
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .select(['versions.id', 'documents.id as document_id'])
    .where('job_id', '=', jobId)
    .where('state', '=', 'shelved');
  const all = await shelved.execute();
  const admitted = new Set((await shelved.where(documentAdmits(caller)).execute()).map(({ id }) => id));

  for (const batch of batches(all)) {
    const ids = batch.map(({ id }) => id).filter((id) => admitted.has(id));
    const revived = trx.updateTable('versions').where('id', 'in', ids);
    await revived.set({ state: 'pending', failure: null }).execute();
    // Setting the collection's encoding is one remedy that a failure names.
    if (encoding !== null)
      await revived
        .set({ encoding, fingerprint: null })
        .where('encoding', 'is', null)
        .where('file_name', 'is not', null)
        .execute();

    const documentIds = batch.map(({ document_id }) => document_id);
    for (const table of ['job_failures', 'job_warnings'] as const)
      await trx
        .deleteFrom(table)
        .where('job_id', '=', jobId)
        .where('id', 'in', documentIds)
        .where('code', '!=', 'duplicate_id')
        .execute();
    const detail = 'This id is not available to the key that asked for the retry.';
    await recordProgress(trx, jobId, {
      failures: batch
        .filter(({ id }) => !admitted.has(id))
        .map(({ document_id }) => ({ id: document_id, code: 'not_found', detail })),
    });
  }
  return admitted.size;
}
