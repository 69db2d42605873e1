import { hasCode } from '@shirabe/contracts';
import { DatabaseUnavailable, type CollectionRow, type Database, type LeasedJob } from '@shirabe/database';
import type { Rag } from '../rag.ts';
import { markHeld, missingFrom } from './backlog.ts';
import {
  addVectorIndex,
  chooseKeywords,
  chooseVectors,
  modelState,
  type Choice,
  type ModelIndex,
} from './choice.ts';
import { fillVectors, tellWait } from './fill-vectors.ts';
import { ensureKeywordIndex, type IndexRecord } from './records.ts';
import { openKeywordIndex } from './stores.ts';

/** The row as it is now, deleted or not. */
export function loadCollection(db: Database, id: number): Promise<CollectionRow> {
  return db.selectFrom('collections').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
}

/** Adds the passages of these pending versions to a keyword index, or else all current ones that it lacks. */
export async function fillKeywords(
  { db, parser }: Rag,
  job: LeasedJob,
  index: IndexRecord,
  versionIds?: number[],
): Promise<void> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const ids = await missingFrom(db, index.id, { limit: 100, versionIds, after });
    after = ids.at(-1);
    if (ids.length === 0) return;
    const passages = await db
      .selectFrom('passages')
      .select(['id', 'search_text'])
      .where('id', 'in', ids)
      .execute();
    const entries = await parser.analyse(passages);
    await job.commit(async (trx) => {
      // A purge or another job may have got to some meanwhile.
      const due = await markHeld(trx, index.id, ids);
      await openKeywordIndex(trx, index.id).add(entries.filter(({ passageId }) => due.has(passageId)));
    });
  }
}

export function unlessUnavailable(error: unknown): void {
  if (!hasCode(error, 'unavailable') || error instanceof DatabaseUnavailable) throw error;
}

/** The vector indexes to write to. The wanted one is added if its model is ready. */
export async function vectorTargets(
  rag: Rag,
  job: LeasedJob,
  collectionId: number,
): Promise<Choice<ModelIndex>> {
  const collection = await loadCollection(rag.db, collectionId);
  const embedder = rag.embedders.get(collection.embedding_model);
  const first = embedder?.state();
  // A server that limits its rate from the very first call is waited for too.
  if (first?.status === 'loading' && first.reason)
    await embedder?.embedPassages([], job.signal, tellWait(job)).catch(unlessUnavailable);
  const choice = await chooseVectors(rag, collection);
  const state = modelState(rag, collection);
  if (state.status !== 'ready' || choice.wanted) return choice;
  await job.commit(async (trx) => {
    if (!(await chooseVectors(rag, collection, trx)).wanted)
      await addVectorIndex(trx, rag, collection, state.model);
  });
  return chooseVectors(rag, collection);
}

/** Indexes pending versions. Without a model or a vector store, keywords find them until upkeep adds their vectors. */
export async function indexVersions(
  rag: Rag,
  job: LeasedJob,
  collectionId: number,
  versionIds: number[],
): Promise<void> {
  const { wanted = await job.commit((trx) => ensureKeywordIndex(trx, collectionId)), whole = wanted } =
    await chooseKeywords(rag.db, collectionId);
  for (const index of new Set([whole, wanted])) await fillKeywords(rag, job, index, versionIds);

  const vectors = await vectorTargets(rag, job, collectionId);
  for (const target of new Set([vectors.whole ?? vectors.behind, vectors.wanted])) {
    if (target) await fillVectors(rag, job, target, { versionIds }).catch(unlessUnavailable);
  }
}
