import { ragAddress } from '@shirabe/contracts';
import { enqueueJob, type CollectionRow, type LeasedJob } from '@shirabe/database';
import { chooseKeywords, chooseVectors, modelState, type ModelIndex } from '../indexes/choice.ts';
import { fillVectors, hasLostVectors, repairStore } from '../indexes/fill-vectors.ts';
import { fillKeywords, unlessUnavailable, vectorTargets } from '../indexes/fill.ts';
import { ensureKeywordIndex, indexesOf } from '../indexes/records.ts';
import { IN_DATABASE } from '../indexes/stores.ts';
import type { Rag } from '../rag.ts';
import { progressOf } from './progress.ts';
import { purgeRetired, retiredVersions } from './purge.ts';
import { dropIndex, unusedIndexes } from './retire.ts';

// Upkeep brings a collection's rows and indexes in line with its documents. What is left to do is read from
// the database each time, so nothing is forgotten in a crash.

export const PURGE_JOB = 'purge';
export const FILL_JOB = 'fill';
export const REINDEX_JOB = 'reindex';

function collectionsOf({ db, service }: Rag): Promise<CollectionRow[]> {
  return db.selectFrom('collections').selectAll().where('service', '=', service).execute();
}

/** Undefined once it has been purged. */
function collectionOf({ db }: Rag, id: number): Promise<CollectionRow | undefined> {
  return db.selectFrom('collections').selectAll().where('id', '=', id).executeTakeFirst();
}

/** A job's id keeps it to one of a kind for each collection. */
function plan({ db, service }: Rag, kind: string, { id }: CollectionRow): Promise<boolean> {
  return enqueueJob(db, { id: `${kind}:${id}`, kind, owner: ragAddress(service), payload: id });
}

async function needsFilling(rag: Rag, collection: CollectionRow): Promise<boolean> {
  const anyVersion = rag.db
    .selectFrom('versions')
    .select('id')
    .where('collection_id', '=', collection.id)
    .where('state', '=', 'current')
    .limit(1);
  // An empty collection loads no model.
  if (!(await anyVersion.executeTakeFirst())) return false;
  const reindexing = rag.db
    .selectFrom('jobs')
    .select('id')
    .where('owner', '=', ragAddress(rag.service))
    .where('kind', '=', REINDEX_JOB)
    .where('status', '=', 'running')
    .where('payload', '=', JSON.stringify(collection.id));
  if (await reindexing.executeTakeFirst()) return false;
  if (progressOf(await chooseKeywords(rag.db, collection.id)) !== 'whole') return true;
  const vectors = await chooseVectors(rag, collection);
  return (
    vectors.behind !== undefined ||
    (modelState(rag, collection).status === 'ready' && progressOf(vectors) !== 'whole')
  );
}

async function needsPurging(rag: Rag, collection: CollectionRow): Promise<boolean> {
  if (collection.deleted_at !== null || (await unusedIndexes(rag, collection)).length > 0) return true;
  return (await retiredVersions(rag.db, collection.id, 1)).length > 0;
}

/** Queues the work that the service's collections need, and says whether any of it is new. */
export async function planUpkeep(rag: Rag): Promise<boolean> {
  const planned: boolean[] = [];
  for (const collection of await collectionsOf(rag)) {
    if (await needsPurging(rag, collection)) planned.push(await plan(rag, PURGE_JOB, collection));
    if (await needsFilling(rag, collection)) planned.push(await plan(rag, FILL_JOB, collection));
  }
  return planned.includes(true);
}

/** Has a vector server filled again if it has lost what it was given. One that is down is checked the next time. */
export async function auditStores(rag: Rag): Promise<void> {
  if (rag.vectors.store === IN_DATABASE) return;
  for (const collection of await collectionsOf(rag)) {
    const { wanted } = await chooseVectors(rag, collection);
    if (wanted && (await hasLostVectors(rag, wanted))) await plan(rag, FILL_JOB, collection);
  }
}

export async function runPurgeJob(rag: Rag, job: LeasedJob): Promise<void> {
  const id = Number(job.payload);
  const collection = await collectionOf(rag, id);
  if (!collection) return;
  await purgeRetired(rag, job, id);
  const isDeleted = collection.deleted_at !== null;
  for (const index of await (isDeleted ? indexesOf(rag.db, id) : unusedIndexes(rag, collection)))
    await dropIndex(rag, job, index);
  if (isDeleted) await job.commit((trx) => trx.deleteFrom('collections').where('id', '=', id).execute());
}

/** Fills the indexes that the collection's settings ask for. It stops when they ask for another model. */
export async function runFillJob(rag: Rag, job: LeasedJob): Promise<void> {
  const id = Number(job.payload);
  const collection = await collectionOf(rag, id);
  if (collection?.deleted_at !== null) return;
  await fillKeywords(rag, job, await job.commit((trx) => ensureKeywordIndex(trx, id)));

  /** Between batches too, an earlier index that has fallen behind comes first: it is the one that can serve. */
  const catchUp = async (): Promise<ModelIndex | undefined> => {
    const { wanted, behind } = await vectorTargets(rag, job, id);
    if (behind) await fillVectors(rag, job, behind).catch(unlessUnavailable);
    return wanted;
  };
  const wanted = await catchUp();
  if (!wanted) return;
  await repairStore(rag, job, wanted);
  await fillVectors(rag, job, wanted, {
    isWanted: async () => (await catchUp())?.index.id === wanted.index.id,
  });
}
