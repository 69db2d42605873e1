import type { CollectionRow, LeasedJob } from '@shirabe/database';
import { chooseKeywords, chooseVectors, type Choice } from '../indexes/choice.ts';
import { indexesOf, type IndexRecord } from '../indexes/records.ts';
import { openKeywordIndex } from '../indexes/stores.ts';
import type { Rag } from '../rag.ts';
import { progressOf } from './progress.ts';

const SPEAK_UP_MS = 20_000;
const UNUSED_MS = 120_000;

/**
 * Marks the indexes that this replica works with as in use, and returns those that it has replaced and that
 * no replica has used for a while.
 */
export async function unusedIndexes(rag: Rag, collection: CollectionRow): Promise<IndexRecord[]> {
  const { db } = rag;
  const { keyword = [], vector = [] } = Object.groupBy(
    await indexesOf(db, collection.id),
    ({ kind }) => kind,
  );

  const unusedOf = async (indexes: IndexRecord[], { wanted, whole }: Choice<IndexRecord>) => {
    const inUse = [wanted, whole].flatMap((index) =>
      index && index.used_at < Date.now() - SPEAK_UP_MS ? index.id : [],
    );
    if (inUse.length > 0)
      await db.updateTable('indexes').set({ used_at: Date.now() }).where('id', 'in', inUse).execute();
    if (progressOf({ wanted, whole }) !== 'whole') return [];
    return indexes.filter(({ id, used_at }) => id !== wanted?.id && used_at < Date.now() - UNUSED_MS);
  };

  const unused = keyword.length > 1 ? await unusedOf(keyword, await chooseKeywords(db, collection.id)) : [];
  if (vector.length <= 1) return unused;
  const { wanted, whole } = await chooseVectors(rag, collection);
  return [...unused, ...(await unusedOf(vector, { wanted: wanted?.index, whole: whole?.index }))];
}

/** Its embeddings go too, unless another index has the same model. */
export async function dropIndex({ db, vectors }: Rag, job: LeasedJob, index: IndexRecord): Promise<void> {
  const { id, kind, collection_id, made_by } = index;
  if (kind === 'vector') await vectors.open(db, index)?.drop();
  await job.commit(async (trx) => {
    if (kind === 'keyword') await openKeywordIndex(trx, id).drop();
    await trx.deleteFrom('indexes').where('id', '=', id).execute();
    if (
      kind === 'keyword' ||
      (await indexesOf(trx, collection_id)).some((other) => other.made_by === made_by)
    )
      return;
    await trx
      .deleteFrom('embeddings')
      .where('collection_id', '=', collection_id)
      .where('model', '=', made_by)
      .execute();
  });
}
