import {
  messageOf,
  type Degradation,
  type Match,
  type Probe,
  type ragMessages,
  type Tuning,
} from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { languageOf, TOKENIZER, type Language } from '@shirabe/language';
import type { z } from 'zod';
import { passagesIn, type Scope } from '../documents/scope.ts';
import type { Candidate } from '../indexes/keyword-index.ts';
import {
  missingFrom,
  openKeywordIndex,
  openVectorStore,
  usableIndex,
  type IndexKind,
} from '../indexes/records.ts';
import { cosine, toVector } from '../indexes/vector-store.ts';
import { weighEvidence } from './evidence.ts';
import { fuse } from './fusion.ts';
import { loadPassages } from './passages.ts';
import { weighQuery } from './weights.ts';

export interface QueryVector {
  vector: Float32Array;
  model: string;
  languages: Language[];
}

export interface Lookup {
  scope: Scope & { collectionId: number };
  collection: string;
  query: string;
  embedded?: QueryVector;
  tuning: Tuning;
}

export interface Search extends Lookup {
  k: number;
  added?: string;
  explain?: boolean;
}

export type Found = z.infer<typeof ragMessages.search.reply>;

async function byKeyword(db: Database, { scope, query, added }: Lookup & { added?: string }, k: number) {
  const record = await usableIndex(db, scope.collectionId, 'keyword', TOKENIZER);
  if (!record) return { indexId: undefined, weights: [], candidates: [] };
  const { size } = await db
    .selectFrom('passages')
    .select((eb) => eb.fn.countAll<number>().as('size'))
    .where('collection_id', '=', scope.collectionId)
    .executeTakeFirstOrThrow();
  const index = openKeywordIndex(db, record.id);
  const { terms, weights } = await weighQuery(index, size, query, added);
  return { indexId: record.id, weights, candidates: await index.search(terms, scope, k) };
}

async function byVector(
  db: Database,
  { scope, embedded }: Lookup,
  k: number,
): Promise<{ candidates: Candidate[]; degraded: Degradation[] }> {
  if (!embedded) return { candidates: [], degraded: [] };
  const record = await usableIndex(db, scope.collectionId, 'vector', embedded.model);
  const degraded = await whileFilling(db, scope.collectionId, 'vector', record?.id);
  // A part-filled index would favour the passages that it happens to hold.
  if (!record || degraded.length > 0) return { candidates: [], degraded };
  try {
    return { candidates: await openVectorStore(db, record.id).search(embedded.vector, scope, k), degraded };
  } catch (error) {
    const detail = `Searched by keyword alone, as the vector store failed: ${messageOf(error)}`;
    return { candidates: [], degraded: [{ component: 'vector_store', code: 'unavailable', detail }] };
  }
}

async function whileFilling(
  db: Database,
  collectionId: number,
  kind: IndexKind,
  indexId?: number,
): Promise<Degradation[]> {
  if ((await missingFrom(db, { collectionId, kind, indexId }, 1)).length === 0) return [];
  const detail = `The ${kind} index is still being filled in, so some passages may be missed for now.`;
  return [{ component: `${kind}_index`, code: 'filling', detail }];
}

async function withEvidence(
  db: Database,
  lookup: Lookup,
  candidates: Candidate[],
  weights: Found['weights'],
): Promise<Match[]> {
  const { scope, query, embedded, tuning } = lookup;
  const scores = new Map(candidates.map(({ passage_id, score }) => [passage_id, score]));
  const stored = await loadPassages(db, scope, [...scores.keys()], embedded?.model);
  const readsQuery = embedded?.languages.includes(languageOf(query));
  return stored.map(({ passage, searchText, vector }) => {
    // A model finds all text of a language that it lacks alike, so its similarity is then no evidence.
    const isReadable =
      embedded && vector && readsQuery && embedded.languages.includes(languageOf(passage.text));
    const similarity = isReadable ? cosine(embedded.vector, toVector(vector)) : null;
    return {
      passage,
      fused: scores.get(passage.id) ?? 0,
      ...weighEvidence(searchText, weights, similarity, tuning.evidence),
    };
  });
}

function vectorWeight({ collection, query, embedded, tuning }: Lookup): number {
  if (!embedded?.languages.includes(languageOf(query))) return tuning.retrieval.foreign_vector_weight;
  return tuning.collections[collection]?.vector_weight ?? tuning.retrieval.vector_weight;
}

export async function search(db: Database, request: Search): Promise<Found> {
  const { scope, k, tuning, explain } = request;
  const wanted = Math.max(k, tuning.retrieval.candidates);
  const keywords = await byKeyword(db, request, wanted);
  const vectors = await byVector(db, request, wanted);
  const fused = fuse(
    keywords.candidates,
    vectors.candidates,
    vectors.candidates.length > 0 ? vectorWeight(request) : 0,
    wanted,
  );
  const matches = await withEvidence(db, request, fused.slice(0, k), keywords.weights);
  return {
    matches,
    weights: keywords.weights,
    degraded: [
      ...(await whileFilling(db, scope.collectionId, 'keyword', keywords.indexId)),
      ...vectors.degraded,
    ],
    stages: explain ? { keywords: keywords.candidates, vectors: vectors.candidates, fused } : undefined,
  };
}

const PROBED_PASSAGES = 5;

/** A cheap look: the evidence of the best few passages by keyword, with no scan of the vectors. */
export async function probe(db: Database, lookup: Lookup): Promise<Omit<Probe, 'description'>> {
  const { candidates, weights } = await byKeyword(db, lookup, PROBED_PASSAGES);
  const [best] = (await withEvidence(db, lookup, candidates, weights)).sort(
    (a, b) => b.evidence - a.evidence,
  );
  const any = best ?? (await passagesIn(db, lookup.scope).select('passages.id').limit(1).executeTakeFirst());
  return {
    collection: lookup.collection,
    has_documents: any !== undefined,
    evidence: best?.evidence ?? 0,
    matched: best?.matched ?? [],
  };
}
