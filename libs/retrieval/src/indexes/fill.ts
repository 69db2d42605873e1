import { hasCode } from '@shirabe/contracts';
import { batches, type Database, type LeasedJob } from '@shirabe/database';
import { TOKENIZER } from '@shirabe/language';
import type { Rag } from '../rag.ts';
import { embeddingOfPassage } from './embeddings.ts';
import {
  ensureKeywordIndex,
  ensureVectorIndex,
  missingFrom,
  openKeywordIndex,
  openVectorStore,
  usableIndex,
  type IndexRecord,
} from './records.ts';
import { toBytes, toVector, type Point } from './vector-store.ts';

/** The passages of these pending versions, or else every current passage of the collection. */
interface Target {
  collectionId: number;
  versionIds?: number[];
}

/** Notes which of the passages an index now holds, and returns those: a purge may have taken some meanwhile. */
async function markIndexed(trx: Database, index: IndexRecord, ids: number[]): Promise<Set<number>> {
  const marked = await trx
    .updateTable('passages')
    .set(`${index.kind}_index_id`, index.id)
    .where('id', 'in', ids)
    .returning('id')
    .execute();
  return new Set(marked.map(({ id }) => id));
}

/** Adds the passages to the indexes that lack them. Without a model, keywords find them until upkeep adds their vectors. */
export async function fillIndexes(rag: Rag, job: LeasedJob, target: Target): Promise<void> {
  const hasPassages = (await missingFrom(rag.db, { ...target, kind: 'keyword' }, 1)).length > 0;
  if (!hasPassages) return;
  await fillKeywords(rag, job, target);
  await fillVectors(rag, job, target).catch((error: unknown) => {
    if (!hasCode(error, 'unavailable')) throw error;
  });
}

async function fillKeywords({ db, parser }: Rag, job: LeasedJob, target: Target): Promise<void> {
  const index =
    (await usableIndex(db, target.collectionId, 'keyword', TOKENIZER)) ??
    (await job.commit((trx) => ensureKeywordIndex(trx, target.collectionId)));
  for (const ids of batches(await missingFrom(db, { ...target, kind: 'keyword', indexId: index.id }), 100)) {
    const passages = await db
      .selectFrom('passages')
      .select(['id', 'search_text'])
      .where('id', 'in', ids)
      .execute();
    const entries = await parser.analyse(passages);
    await job.commit(async (trx) => {
      const present = await markIndexed(trx, index, ids);
      await openKeywordIndex(trx, index.id).add(entries.filter(({ passageId }) => present.has(passageId)));
    });
  }
}

/** A text that was embedded before is not embedded again. */
async function fillVectors({ db, embedder }: Rag, job: LeasedJob, target: Target): Promise<void> {
  const state = embedder.state();
  if (state.status !== 'ready') return;
  const { model } = state;
  const index = await ensureVectorIndex(db, job, target.collectionId, model);
  const store = openVectorStore(db, index.id);

  for (const ids of batches(await missingFrom(db, { ...target, kind: 'vector', indexId: index.id }), 32)) {
    const passages = await db
      .selectFrom('passages')
      .leftJoin('embeddings', (join) => join.on(embeddingOfPassage(model.id)))
      .select(['passages.id', 'passages.text_hash', 'passages.search_text', 'embeddings.vector'])
      .where('passages.id', 'in', ids)
      .execute();
    const texts = new Map(
      passages.flatMap(({ vector, text_hash, search_text }) => (vector ? [] : [[text_hash, search_text]])),
    );
    const vectors = await embedder.embedPassages([...texts.values()], job.signal);
    const fresh = new Map([...texts.keys()].map((hash, at) => [hash, vectors[at]]));
    const points = passages.flatMap(({ id, text_hash, vector: stored }): (Point & { hash: string })[] => {
      const vector = stored ? toVector(stored) : fresh.get(text_hash);
      return vector ? [{ passageId: id, vector, hash: text_hash }] : [];
    });

    await store.upsert(points);
    const present = await job.commit(async (trx) => {
      const marked = await markIndexed(trx, index, ids);
      const rows = points
        .filter(({ passageId, hash }) => marked.has(passageId) && fresh.has(hash))
        .map(({ hash, vector }) => ({
          collection_id: target.collectionId,
          model: model.id,
          text_hash: hash,
          vector: toBytes(vector),
        }));
      if (rows.length > 0)
        await trx
          .insertInto('embeddings')
          .values(rows)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      return marked;
    });
    if (present.size < ids.length) await store.remove(ids.filter((id) => !present.has(id)));
  }
}
