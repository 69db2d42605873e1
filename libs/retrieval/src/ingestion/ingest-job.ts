import type { Problem } from '@shirabe/contracts';
import { batches, recordProgress, type Database, type LeasedJob } from '@shirabe/database';
import { awaitModel } from '@shirabe/models';
import { unpinGroups } from '../documents/attributes.ts';
import { indexVersions, loadCollection } from '../indexes/fill.ts';
import type { Rag } from '../rag.ts';
import { retireVersions } from './accept.ts';
import { shelveWrites } from './shelf.ts';
import { stageVersion, type PendingVersion } from './stage.ts';

const DOCUMENTS_AT_ONCE = 16;
/** Time for a first download on a fair connection. After it, documents go in by keyword and get their vectors later. */
const MODEL_WAIT_MS = 20_000;

function pendingVersions(db: Database, jobId: string): Promise<PendingVersion[]> {
  return db
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .select(['versions.id', 'versions.collection_id', 'documents.id as document_id'])
    .select(['file_id', 'file_name', 'encoding', 'title'])
    .where('job_id', '=', jobId)
    .where('state', '=', 'pending')
    .orderBy('versions.id')
    .execute();
}

/** Builds an upload's pending versions and makes them current. Its progress is the versions' own state. */
export async function runIngestJob(rag: Rag, job: LeasedJob): Promise<void> {
  const pending = await pendingVersions(rag.db, job.id);

  const changed: PendingVersion[] = [];
  for (const batch of batches(pending))
    changed.push(...(await job.commit((trx) => dropUnchanged(trx, job.id, batch))));

  if (changed.length === 0) return;
  const { embedding_model } = await loadCollection(rag.db, Number(job.payload));
  await awaitModel(rag.embedders.get(embedding_model), MODEL_WAIT_MS, job.signal);

  // Two lanes on one queue, so that the model has work while the other lane parses and writes.
  const groups = batches(changed, DOCUMENTS_AT_ONCE).values();
  const lane = async (): Promise<void> => {
    for (const group of groups) await buildVersions(rag, job, group);
  };
  await Promise.all([lane(), lane()]);
}

async function dropUnchanged(
  trx: Database,
  jobId: string,
  batch: PendingVersion[],
): Promise<PendingVersion[]> {
  const same = await trx
    .selectFrom('versions as sent')
    .innerJoin('versions as held', 'held.document_key', 'sent.document_key')
    .select(['sent.id', 'sent.modified_at', 'sent.digest'])
    .select(['held.id as held_id', 'held.modified_at as held_at', 'held.digest as held_digest'])
    .where(
      'sent.id',
      'in',
      batch.map(({ id }) => id),
    )
    .where('sent.state', '=', 'pending')
    .where('held.state', '=', 'current')
    .whereRef('held.fingerprint', '=', 'sent.fingerprint')
    .execute();
  for (const { digest, held_id, held_at, held_digest, ...sent } of same) {
    const modified_at = sent.modified_at ?? held_at;
    if (modified_at === held_at && held_digest !== null) continue;
    await trx.updateTable('versions').set({ modified_at, digest }).where('id', '=', held_id).execute();
  }
  await unpinGroups(
    trx,
    same.map(({ held_id }) => held_id),
  );
  const ids = new Set(same.map(({ id }) => id));
  await retireVersions(trx, same);
  await recordProgress(trx, jobId, { unchanged: ids.size });
  return batch.filter(({ id }) => !ids.has(id));
}

async function buildVersions(rag: Rag, job: LeasedJob, group: PendingVersion[]): Promise<void> {
  for (const version of group) await stageVersion(rag, job, version);
  const versionIds = group.map(({ id }) => id);
  await indexVersions(rag, job, Number(job.payload), versionIds);
  await job.commit((trx) => makeCurrent(trx, job.id, versionIds));
}

/** The swap: a version replaces the old one only if no write or delete was accepted after it. */
async function makeCurrent(trx: Database, jobId: string, versionIds: number[]): Promise<void> {
  const newest = await trx
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .select(['versions.id', 'documents.key'])
    .where('versions.id', 'in', versionIds)
    .where('versions.state', '=', 'pending')
    .whereRef('versions.sequence', '=', 'documents.sequence')
    .execute();
  const keys = newest.map(({ key }) => key);
  await trx
    .updateTable('versions')
    .set({ state: 'retired' })
    .where('document_key', 'in', keys)
    .where('state', '=', 'current')
    .execute();
  await trx
    .updateTable('versions')
    .set({ state: 'current' })
    .where(
      'id',
      'in',
      newest.map(({ id }) => id),
    )
    .execute();
  await trx
    .updateTable('documents')
    .set((eb) => ({ version: eb('version', '+', 1) }))
    .where('key', 'in', keys)
    .execute();
  await recordProgress(trx, jobId, { changed: newest.length });
}

/** Lists what a job that is out of attempts never got to, and shelves it for a retry. */
export async function abandonIngestJob(
  trx: Database,
  jobId: string,
  { code, detail }: Problem,
): Promise<void> {
  const left = await pendingVersions(trx, jobId);
  await shelveWrites(trx, jobId);
  await recordProgress(trx, jobId, {
    failures: left.map(({ document_id }) => ({ id: document_id, code, detail })),
  });
}
