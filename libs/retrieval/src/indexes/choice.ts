import { randomUUID } from 'node:crypto';
import { DEFAULT_EMBEDDING } from '@shirabe/contracts';
import type { CollectionRow, Database } from '@shirabe/database';
import {
  awaitModel,
  isSameModel,
  type Embedder,
  type EmbedderState,
  type EmbeddingModel,
} from '@shirabe/models';
import type { Rag } from '../rag.ts';
import { isWhole } from './backlog.ts';
import { addIndex, indexesOf, keywordIndexes, type IndexRecord } from './records.ts';
import { toBytes, toVector } from './vector-store.ts';

/** Long enough for a cached model to load, so that the first question after a start gets it. A download isn't awaited. */
export const LOAD_WAIT_MS = 5000;

/** A vector index with the model that reads and writes it. */
export interface ModelIndex {
  index: IndexRecord;
  embedder: Embedder;
  model: EmbeddingModel;
}

/** Which of a collection's indexes of one kind a replica works with. */
export interface Choice<Index> {
  /** The one that the settings ask for, if it has been added. */
  wanted?: Index;
  /** The one to search: the wanted one once it is whole, and until then an earlier one that is. */
  whole?: Index;
  /** With none whole, the earlier one that had been, and so lacks least. */
  behind?: Index;
}

export function modelState({ embedders }: Rag, { embedding_model: name }: CollectionRow): EmbedderState {
  const reason = `The collection's embedding model "${name}" is not in this service's config file. Add it under embedding_models, or set the collection's embedding_model to "${DEFAULT_EMBEDDING}".`;
  return embedders.get(name)?.state() ?? { status: 'unavailable', reason };
}

function isMadeBy({ kind, made_by, dimensions, fingerprint }: IndexRecord, model: EmbeddingModel): boolean {
  if (kind !== 'vector' || dimensions !== model.dimensions) return false;
  if (!fingerprint || !model.fingerprint) return made_by === model.id;
  return made_by.startsWith(`${model.id}#`) && isSameModel(toVector(fingerprint), model.fingerprint);
}

/** Undefined unless the embedder now has the model that made the index. */
export function withModel(index: IndexRecord, embedder?: Embedder): ModelIndex | undefined {
  const state = embedder?.state();
  if (!embedder || state?.status !== 'ready' || !isMadeBy(index, state.model)) return undefined;
  return { index, embedder, model: state.model };
}

export async function chooseKeywords(db: Database, collectionId: number): Promise<Choice<IndexRecord>> {
  const usable = keywordIndexes(await indexesOf(db, collectionId));
  for (const index of usable) if (await isWhole(db, index)) return { wanted: usable[0], whole: index };
  return { wanted: usable[0] };
}

export async function chooseVectors(
  rag: Rag,
  collection: CollectionRow,
  db = rag.db,
): Promise<Choice<ModelIndex>> {
  const embedder = rag.embedders.get(collection.embedding_model);
  if (embedder?.state().status === 'off') return {};
  const reachable = (await indexesOf(db, collection.id)).filter(
    (index) => index.kind === 'vector' && rag.vectors.open(db, index),
  );
  const [wanted] = reachable.flatMap((index) =>
    index.store === rag.vectors.store ? (withModel(index, embedder) ?? []) : [],
  );
  if (wanted && (await isWhole(db, wanted.index))) return { wanted, whole: wanted };
  let behind: ModelIndex | undefined;
  for (const index of reachable) {
    if (index === wanted?.index) continue;
    const earlier = rag.embedders.get(index.embedding_model);
    // After a restart, nothing else has had a reason to load the earlier model.
    if (earlier && earlier !== embedder && !db.isTransaction) await awaitModel(earlier, LOAD_WAIT_MS);
    const usable = withModel(index, embedder) ?? withModel(index, earlier);
    if (usable && (await isWhole(db, index))) return { wanted, whole: usable };
    behind = usable ?? behind;
  }
  return { wanted, behind };
}

/** Its store is made when it is first filled. */
export async function addVectorIndex(
  trx: Database,
  rag: Rag,
  collection: CollectionRow,
  model: EmbeddingModel,
): Promise<IndexRecord> {
  // Embeddings are stored under `made_by`. A server can swap the model behind an id, so its has a suffix.
  const same = (await indexesOf(trx, collection.id)).find((index) => isMadeBy(index, model));
  return addIndex(trx, {
    collection_id: collection.id,
    kind: 'vector',
    made_by: same?.made_by ?? (model.fingerprint ? `${model.id}#${randomUUID()}` : model.id),
    fingerprint: same?.fingerprint ?? (model.fingerprint && toBytes(model.fingerprint)),
    dimensions: model.dimensions,
    embedding_model: collection.embedding_model,
    store: rag.vectors.store,
  });
}
