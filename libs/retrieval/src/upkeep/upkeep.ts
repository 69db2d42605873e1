import { ragAddress } from '@shirabe/contracts';
import { enqueueJob, type Database, type LeasedJob } from '@shirabe/database';
import { TOKENIZER } from '@shirabe/language';
import { fillIndexes } from '../indexes/fill.ts';
import { dropIndex, indexesOf, missingFrom, usableIndex, type IndexKind } from '../indexes/records.ts';
import type { Rag } from '../rag.ts';
import { purgeRetired, retiredVersions } from './purge.ts';

// Upkeep brings a collection's rows and indexes in line with its documents. What is left to do is read from
// the database each time, so nothing is forgotten in a crash.

export const PURGE_JOB = 'purge';
export const FILL_JOB = 'fill';

async function lacksPassages(
  db: Database,
  collectionId: number,
  kind: IndexKind,
  madeBy: string,
): Promise<boolean> {
  const index = await usableIndex(db, collectionId, kind, madeBy);
  return (await missingFrom(db, { collectionId, kind, indexId: index?.id }, 1)).length > 0;
}

/** Queues the work that the service's collections need. A job's id keeps it to one of a kind for each collection. */
export async function planUpkeep({ db, embedder, service }: Rag): Promise<void> {
  const state = embedder.state();
  const collections = await db
    .selectFrom('collections')
    .select(['id', 'deleted_at'])
    .where('service', '=', service)
    .execute();
  for (const { id, deleted_at } of collections) {
    const plan = (kind: string) =>
      enqueueJob(db, { id: `${kind}:${id}`, kind, owner: ragAddress(service), payload: id });
    if (deleted_at !== null || (await retiredVersions(db, id, 1)).length > 0) await plan(PURGE_JOB);
    const needsKeywords = await lacksPassages(db, id, 'keyword', TOKENIZER);
    if (
      needsKeywords ||
      (state.status === 'ready' && (await lacksPassages(db, id, 'vector', state.model.id)))
    )
      await plan(FILL_JOB);
  }
}

export async function runPurgeJob({ db }: Rag, job: LeasedJob): Promise<void> {
  const id = Number(job.payload);
  const deleted = await db
    .selectFrom('collections')
    .select('id')
    .where('id', '=', id)
    .where('deleted_at', 'is not', null)
    .executeTakeFirst();
  await purgeRetired(db, job, id);
  if (!deleted) return;
  for (const index of await indexesOf(db, id)) await dropIndex(db, job, index);
  await job.commit((trx) => trx.deleteFrom('collections').where('id', '=', id).execute());
}

export async function runFillJob(rag: Rag, job: LeasedJob): Promise<void> {
  const collectionId = Number(job.payload);
  await fillIndexes(rag, job, { collectionId });
  const indexes = await indexesOf(rag.db, collectionId);
  const replaced = indexes.filter((index) =>
    indexes.some(({ kind, id }) => kind === index.kind && id > index.id),
  );
  for (const index of replaced) await dropIndex(rag.db, job, index);
}
