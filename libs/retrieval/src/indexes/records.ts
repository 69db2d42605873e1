import type { Database, LeasedJob, Tables } from '@shirabe/database';
import { TOKENIZER } from '@shirabe/language';
import type { EmbeddingModel } from '@shirabe/models';
import type { Selectable } from 'kysely';
import { fts5Index } from './fts5.ts';
import type { KeywordIndex } from './keyword-index.ts';
import { sqliteVecStore } from './sqlite-vec.ts';
import type { VectorStore } from './vector-store.ts';

// Each index has a record of what made it. An index made by another tokeniser or model is never searched:
// a new one takes its place and is filled from the database.

export type IndexRecord = Selectable<Tables['indexes']>;
export type IndexKind = IndexRecord['kind'];

export const openKeywordIndex: (db: Database, id: number) => KeywordIndex = fts5Index;
export const openVectorStore: (db: Database, id: number) => VectorStore = sqliteVecStore;

/** Oldest first. */
export function indexesOf(db: Database, collectionId: number): Promise<IndexRecord[]> {
  return db
    .selectFrom('indexes')
    .selectAll()
    .where('collection_id', '=', collectionId)
    .orderBy('id')
    .execute();
}

/** The newest index of a kind, if it was made the way that queries now are. */
export async function usableIndex(
  db: Database,
  collectionId: number,
  kind: IndexKind,
  madeBy: string,
): Promise<IndexRecord | undefined> {
  const newest = (await indexesOf(db, collectionId)).findLast((index) => index.kind === kind);
  return newest?.made_by === madeBy ? newest : undefined;
}

/** The first `limit` current passages that an index lacks: all of them if there is no index. */
export async function missingFrom(
  db: Database,
  {
    collectionId,
    kind,
    indexId,
    versionIds,
  }: { collectionId: number; kind: IndexKind; indexId?: number; versionIds?: number[] },
  limit?: number,
): Promise<number[]> {
  let missing = db
    .selectFrom('passages')
    .innerJoin('versions', 'versions.id', 'passages.version_id')
    .select('passages.id')
    .where(`passages.${kind}_index_id`, '<', indexId ?? Number.MAX_SAFE_INTEGER);
  missing = versionIds
    ? missing.where('versions.id', 'in', versionIds).where('versions.state', '=', 'pending')
    : missing.where('passages.collection_id', '=', collectionId).where('versions.state', '=', 'current');
  return (await (limit ? missing.limit(limit) : missing).execute()).map(({ id }) => id);
}

export async function ensureKeywordIndex(trx: Database, collectionId: number): Promise<IndexRecord> {
  const usable = await usableIndex(trx, collectionId, 'keyword', TOKENIZER);
  if (usable) return usable;
  const record = await trx
    .insertInto('indexes')
    .values({ collection_id: collectionId, kind: 'keyword', made_by: TOKENIZER })
    .returningAll()
    .executeTakeFirstOrThrow();
  await openKeywordIndex(trx, record.id).create();
  return record;
}

export async function ensureVectorIndex(
  db: Database,
  job: LeasedJob,
  collectionId: number,
  model: EmbeddingModel,
): Promise<IndexRecord> {
  const find = (on: Database) => usableIndex(on, collectionId, 'vector', model.id);
  const record =
    (await find(db)) ??
    (await job.commit(
      async (trx) =>
        (await find(trx)) ??
        trx
          .insertInto('indexes')
          .values({
            collection_id: collectionId,
            kind: 'vector',
            made_by: model.id,
            dimensions: model.dimensions,
          })
          .returningAll()
          .executeTakeFirstOrThrow(),
    ));
  await openVectorStore(db, record.id).create(model.dimensions);
  return record;
}

export async function dropIndex(db: Database, job: LeasedJob, { id, kind }: IndexRecord): Promise<void> {
  if (kind === 'vector') await openVectorStore(db, id).drop();
  await job.commit(async (trx) => {
    if (kind === 'keyword') await openKeywordIndex(trx, id).drop();
    await trx.deleteFrom('indexes').where('id', '=', id).execute();
  });
}
