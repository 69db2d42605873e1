import { ragAddress, ShirabeError, type Caller } from '@shirabe/contracts';
import { enqueueJob, type CollectionRow, type Database, type LeasedJob } from '@shirabe/database';
import { awaitModel } from '@shirabe/models';
import { addVectorIndex, chooseKeywords, chooseVectors, modelState } from '../indexes/choice.ts';
import { loadCollection } from '../indexes/fill.ts';
import { addKeywordIndex } from '../indexes/records.ts';
import type { Rag } from '../rag.ts';
import { progressOf } from './progress.ts';
import { REINDEX_JOB, runFillJob } from './upkeep.ts';

const MODEL_WAIT_MS = 60_000;

export async function acceptReindex(
  trx: Database,
  caller: Caller,
  collection: CollectionRow,
  id: string,
): Promise<void> {
  await enqueueJob(trx, {
    id,
    kind: REINDEX_JOB,
    owner: ragAddress(collection.service),
    subject: caller.subject,
    collection: collection.name,
    payload: collection.id,
  });
}

/** Builds new indexes beside the old, from the stored passages and embeddings. It counts documents, all at the end. */
export async function runReindexJob(rag: Rag, job: LeasedJob): Promise<void> {
  const collection = await loadCollection(rag.db, Number(job.payload));
  await awaitModel(rag.embedders.get(collection.embedding_model), MODEL_WAIT_MS, job.signal);
  const state = modelState(rag, collection);

  const ownRow = (trx: Database) => trx.updateTable('jobs').where('id', '=', job.id);
  await job.commit(async (trx) => {
    const { count } = await trx
      .selectFrom('versions')
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where('collection_id', '=', collection.id)
      .where('state', '=', 'current')
      .executeTakeFirstOrThrow();
    // The total also marks the indexes as added, so that a second attempt carries on with them.
    const isFirst = await ownRow(trx)
      .set({ total: count })
      .where('total', '=', 0)
      .returning('id')
      .executeTakeFirst();
    if (!isFirst) return;
    // One that is still being filled, as after a restore or a change of model, is as good as a new one.
    if (progressOf(await chooseKeywords(trx, collection.id)) !== 'filling')
      await addKeywordIndex(trx, collection.id);
    if (state.status === 'ready' && progressOf(await chooseVectors(rag, collection, trx)) !== 'filling')
      await addVectorIndex(trx, rag, collection, state.model);
  });
  await runFillJob(rag, job);
  if (state.status === 'loading')
    throw new ShirabeError('unavailable', state.reason ?? 'The embedding model is still loading.');
  if (state.status === 'unavailable') throw new ShirabeError('unavailable', state.reason);
  await job.commit((trx) =>
    ownRow(trx)
      .set((eb) => ({ completed: eb.ref('total') }))
      .execute(),
  );
}
