import { setTimeout } from 'node:timers/promises';
import {
  batches,
  deleteFiles,
  isPostgres,
  laterParts,
  type Database,
  type LeasedJob,
} from '@shirabe/database';
import { indexesOf } from '../indexes/records.ts';
import { openKeywordIndex } from '../indexes/stores.ts';
import { retireVersions } from '../ingestion/accept.ts';
import { shelfCutoff } from '../ingestion/shelf.ts';
import type { Rag } from '../rag.ts';

/** FTS5 rewrites pages of its index in step with the rows that are deleted, within the same commit. */
const PASSAGES_AT_ONCE = 32;

/** Those that are due to be purged, counting the shelved ones whose time is up. */
export async function retiredVersions(
  db: Database,
  collectionId: number,
  limit: number,
): Promise<{ id: number; document_key: number; file_id: string }[]> {
  return db
    .selectFrom('versions')
    .select(['id', 'document_key', 'file_id'])
    .where('collection_id', '=', collectionId)
    .where('state', 'in', ['retired', 'shelved'])
    .where((eb) => eb('state', '=', 'retired').or('created_at', '<', shelfCutoff()))
    .limit(limit)
    .execute();
}

/** Removes all that is left of replaced, deleted and expired versions: index entries, passages, embeddings, text and bytes. */
export async function purgeRetired(rag: Rag, job: LeasedJob, collectionId: number): Promise<void> {
  const { db } = rag;
  for (;;) {
    const versions = await job.commit(async (trx) => {
      const due = await retiredVersions(trx, collectionId, 100);
      // From here on, no retry can take a shelved one back.
      await retireVersions(trx, due);
      return due;
    });
    if (versions.length === 0) return;
    const ids = versions.map(({ id }) => id);
    const passages = await db
      .selectFrom('passages')
      .select(['id', 'text_hash'])
      .where('version_id', 'in', ids)
      .execute();
    for (const batch of batches(passages, PASSAGES_AT_ONCE)) {
      const started = performance.now();
      await purgePassages(rag, job, collectionId, batch);
      // A question takes many turns of the event loop, and would wait for a batch at each of them.
      if (!isPostgres(db)) await setTimeout(performance.now() - started, undefined, { signal: job.signal });
    }

    // A version that was shelved has handed its bytes on.
    const heirs = await db
      .selectFrom('versions')
      .select('file_id')
      .where(
        'document_key',
        'in',
        versions.map(({ document_key }) => document_key),
      )
      .where('id', 'not in', ids)
      .execute();
    const kept = new Set(heirs.map(({ file_id }) => file_id));
    const files = versions.map(({ file_id }) => file_id).filter((id) => !kept.has(id));
    for (const part of files.flatMap(laterParts)) await job.commit((trx) => deleteFiles(trx, [part]));
    await job.commit(async (trx) => {
      await trx.deleteFrom('versions').where('id', 'in', ids).execute();
      await deleteFiles(trx, files);
    });
  }
}

async function purgePassages(
  { db, vectors }: Rag,
  job: LeasedJob,
  collectionId: number,
  passages: { id: number; text_hash: string }[],
): Promise<void> {
  const ids = passages.map(({ id }) => id);
  for (const index of await indexesOf(db, collectionId)) {
    if (index.kind === 'vector') await vectors.open(db, index)?.remove(ids);
  }
  await job.commit(async (trx) => {
    for (const index of await indexesOf(trx, collectionId)) {
      if (index.kind === 'keyword') await openKeywordIndex(trx, index.id).remove(ids);
    }
    await trx.deleteFrom('passages').where('id', 'in', ids).execute();
    await trx
      .deleteFrom('embeddings')
      .where('collection_id', '=', collectionId)
      .where(
        'text_hash',
        'in',
        passages.map(({ text_hash }) => text_hash),
      )
      .where((eb) =>
        eb.not(
          eb.exists(
            eb
              .selectFrom('passages')
              .select('passages.id')
              .whereRef('passages.collection_id', '=', 'embeddings.collection_id')
              .whereRef('passages.text_hash', '=', 'embeddings.text_hash'),
          ),
        ),
      )
      .execute();
  });
}
