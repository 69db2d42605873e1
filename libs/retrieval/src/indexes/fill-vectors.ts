import { ShirabeError } from '@shirabe/contracts';
import { recordWait, type LeasedJob } from '@shirabe/database';
import type { Rag } from '../rag.ts';
import { countHeld, holdsAny, markHeld, missingFrom, queueCollection } from './backlog.ts';
import { withModel, type ModelIndex } from './choice.ts';
import { embeddingOfPassage } from './embeddings.ts';
import type { IndexRecord } from './records.ts';
import { embedOrBlame, neutralVector, reportRefusal } from './refused-texts.ts';
import { toBytes, toVector, type VectorStore } from './vector-store.ts';

const PASSAGES_AT_ONCE = 128;

function storeOf({ db, vectors }: Rag, index: IndexRecord): VectorStore {
  const store = vectors.open(db, index);
  if (!store) throw new ShirabeError('unavailable', `This service has no address for ${index.store}.`);
  return store;
}

/**
 * Whether a store lacks what it was given: its volume came back empty, or from an old snapshot, which may hold
 * as many vectors but not the newest. Each sign is checked again, as documents may have been deleted meanwhile.
 */
export async function hasLostVectors(rag: Rag, { index, model }: ModelIndex): Promise<boolean> {
  const store = storeOf(rag, index);
  const { count, newest } = await countHeld(rag.db, index);
  if (newest === null) return false;
  const stored = (await store.count()) ?? 0;
  if (stored < count) return stored < (await countHeld(rag.db, index)).count;
  const anyVector = neutralVector(model.dimensions);
  return (await store.nearest(anyVector, 1, [newest])).length === 0 && holdsAny(rag.db, index, newest);
}

/** Makes a store ready to be filled. One that has lost vectors starts again: it may hold deleted ones too. */
export async function repairStore(rag: Rag, job: LeasedJob, target: ModelIndex): Promise<void> {
  const { index, model } = target;
  const store = storeOf(rag, index);
  if (await hasLostVectors(rag, target)) {
    rag.log.warn(
      { store: index.store, index: index.name },
      'The vector store has lost vectors; filling it again',
    );
    // Before, so that the empty store never passes for a whole one, and after, for what was added in between.
    await job.commit((trx) => queueCollection(trx, index));
    await store.drop();
    await job.commit((trx) => queueCollection(trx, index));
  }
  await store.create(model.dimensions);
}

/**
 * Adds the passages of these pending versions to a vector index, or else the current ones that it lacks,
 * for as long as it `isWanted`.
 */
export async function fillVectors(
  rag: Rag,
  job: LeasedJob,
  target: ModelIndex,
  { versionIds, isWanted }: { versionIds?: number[]; isWanted?: () => Promise<boolean> } = {},
): Promise<void> {
  const { index, model } = target;
  for (let after = 0; (await isWanted?.()) ?? true;) {
    const ids = await missingFrom(rag.db, index.id, { limit: PASSAGES_AT_ONCE, versionIds, after });
    if (ids.length === 0) return;
    if (after === 0 && !(await holdsAny(rag.db, index))) await storeOf(rag, index).create(model.dimensions);
    await addPassages(rag, job, target, ids, { isPatient: !versionIds });
    after = Math.max(...ids);
  }
}

/** Shows in a job why it waits for a model's server. */
export function tellWait(job: LeasedJob): (reason: string | null) => void {
  // If this can't be written, neither can the job's next step, which reports it.
  return (reason) => void job.commit((trx) => recordWait(trx, job.id, reason)).catch(() => undefined);
}

/** A text that was embedded before is not embedded again. An upload does not wait to find which text a model fails on. */
async function addPassages(
  rag: Rag,
  job: LeasedJob,
  { index, embedder, model }: ModelIndex,
  ids: number[],
  { isPatient }: { isPatient: boolean },
): Promise<void> {
  const passages = await rag.db
    .selectFrom('passages')
    .leftJoin('embeddings', (join) => join.on(embeddingOfPassage(index.made_by)))
    .select(['passages.id', 'passages.text_hash', 'passages.search_text', 'embeddings.vector'])
    .where('passages.id', 'in', ids)
    .execute();
  const texts = new Map(
    passages.flatMap(({ vector, text_hash, search_text }) => (vector ? [] : [[text_hash, search_text]])),
  );
  const embed = (some: string[]) => embedder.embedPassages(some, job.signal, tellWait(job));
  const vectors = await (isPatient
    ? embedOrBlame(embed, [...texts.values()], job.signal)
    : embed([...texts.values()]));
  if (!withModel(index, embedder))
    throw new ShirabeError(
      'unavailable',
      'The embedding model changed or went away while passages were embedded.',
    );
  const fresh = new Map([...texts.keys()].map((hash, at) => [hash, vectors[at]]));
  const points = passages.flatMap(({ id, text_hash, vector: stored }) => {
    const made = stored ? toVector(stored) : fresh.get(text_hash);
    if (!made) return [];
    const { vector, refusal } =
      'reason' in made ? { vector: neutralVector(model.dimensions), refusal: made } : { vector: made };
    return [{ passageId: id, vector, refusal, hash: text_hash }];
  });

  const store = storeOf(rag, index);
  const [upserted] = await Promise.allSettled([store.upsert(points)]);
  const present = await job.commit(async (trx) => {
    // A purge may have taken some meanwhile.
    const left = await trx.selectFrom('passages').select('id').where('id', 'in', ids).execute();
    const kept = new Set(left.map(({ id }) => id));
    // Kept even if the store failed: embedding is the costly part.
    const rows = points
      .filter(({ passageId, hash, refusal }) => kept.has(passageId) && fresh.has(hash) && !refusal)
      .map(({ hash, vector }) => ({
        collection_id: index.collection_id,
        model: index.made_by,
        text_hash: hash,
        vector: toBytes(vector),
      }));
    if (rows.length > 0)
      await trx
        .insertInto('embeddings')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    if (upserted.status === 'rejected') return kept;
    const held = await markHeld(trx, index.id, ids);
    for (const { passageId, refusal } of points)
      if (refusal && held.has(passageId)) await reportRefusal(trx, rag, passageId, refusal);
    return kept;
  });
  if (upserted.status === 'rejected') throw upserted.reason;
  if (present.size < ids.length) await store.remove(ids.filter((id) => !present.has(id)));
}
