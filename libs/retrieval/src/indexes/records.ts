import { randomUUID } from 'node:crypto';
import type { Database, Tables } from '@shirabe/database';
import { TOKENIZER } from '@shirabe/language';
import type { Insertable, Selectable } from 'kysely';
import { queueCollection } from './backlog.ts';
import { openKeywordIndex } from './stores.ts';

// Each index has a record of what made it and where it is. A replica uses only those made the way that it would
// make them, and adds one beside the others if there is none. So a new model, tokeniser or store is filled in
// from the database while the old index still serves, and replicas that differ leave each other's alone.

export type IndexRecord = Selectable<Tables['indexes']>;
export type IndexKind = IndexRecord['kind'];

/** Newest first. */
export function indexesOf(db: Database, collectionId: number): Promise<IndexRecord[]> {
  return db
    .selectFrom('indexes')
    .selectAll()
    .where('collection_id', '=', collectionId)
    .orderBy('id', 'desc')
    .execute();
}

/** Adds an empty index. Those that it may replace count as just used, which gives their replicas time to speak up. */
export async function addIndex(trx: Database, fields: Insertable<Tables['indexes']>): Promise<IndexRecord> {
  const record = await trx
    .insertInto('indexes')
    .values({ ...fields, name: `shirabe-${randomUUID()}` })
    .returningAll()
    .executeTakeFirstOrThrow();
  await trx
    .updateTable('indexes')
    .set({ used_at: Date.now() })
    .where('collection_id', '=', record.collection_id)
    .where('kind', '=', record.kind)
    .execute();
  await queueCollection(trx, record);
  return record;
}

/** Those that this release's terms can search. */
export function keywordIndexes(indexes: IndexRecord[]): IndexRecord[] {
  return indexes.filter(({ kind, made_by }) => kind === 'keyword' && made_by === TOKENIZER);
}

export async function addKeywordIndex(trx: Database, collectionId: number): Promise<IndexRecord> {
  const record = await addIndex(trx, { collection_id: collectionId, kind: 'keyword', made_by: TOKENIZER });
  await openKeywordIndex(trx, record.id).create();
  return record;
}

export async function ensureKeywordIndex(trx: Database, collectionId: number): Promise<IndexRecord> {
  return keywordIndexes(await indexesOf(trx, collectionId))[0] ?? addKeywordIndex(trx, collectionId);
}
