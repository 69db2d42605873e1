import {
  messageOf,
  type Degradation,
  type Match,
  type Probe,
  type ragMessages,
  type Tuning,
} from '@shirabe/contracts';
import { DatabaseUnavailable, type Database } from '@shirabe/database';
import { languageOf } from '@shirabe/language';
import type { EmbeddingModel } from '@shirabe/models';
import type { z } from 'zod';
import { passagesIn, type Scope } from '../documents/scope.ts';
import type { Candidate } from '../indexes/keyword-index.ts';
import { isWhole } from '../indexes/backlog.ts';
import { chooseKeywords } from '../indexes/choice.ts';
import { nearestInScope } from '../indexes/in-scope.ts';
import type { IndexKind, IndexRecord } from '../indexes/records.ts';
import { IN_DATABASE, openKeywordIndex, type VectorStores } from '../indexes/stores.ts';
import { cosine, toVector } from '../indexes/vector-store.ts';
import { weighEvidence } from './evidence.ts';
import { fuse } from './fusion.ts';
import { overlapWith } from './overlap.ts';
import { loadPassages } from './passages.ts';
import { rescore, RESCORED } from './rescore.ts';
import { weighQuery } from './weights.ts';

export interface QueryVector extends Pick<EmbeddingModel, 'languages' | 'similarity'> {
  vector: Float32Array;
  /** The index that its model made, if there is one yet. */
  index?: IndexRecord;
}

/** On the scale that the evidence weights are fitted to, whatever the model. */
export function similarityTo({ vector, similarity }: QueryVector, other: Float32Array): number {
  return similarity.offset + similarity.scale * cosine(vector, other);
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

async function hasPassages(db: Database, scope: Scope): Promise<boolean> {
  return (await passagesIn(db, scope).select('passages.id').limit(1).executeTakeFirst()) !== undefined;
}

async function whileFilling(db: Database, scope: Scope, kind: IndexKind): Promise<Degradation[]> {
  const detail = `The ${kind} index is still being filled in, so some passages may be missed for now.`;
  return (await hasPassages(db, scope)) ? [{ component: `${kind}_index`, code: 'filling', detail }] : [];
}

async function byKeyword(db: Database, { scope, query, added }: Lookup & { added?: string }, k: number) {
  const { whole, wanted } = await chooseKeywords(db, scope.collectionId);
  const degraded = whole ? [] : await whileFilling(db, scope, 'keyword');
  const record = whole ?? wanted;
  if (!record) return { weights: [], candidates: [], degraded };
  const { size } = await db
    .selectFrom('passages')
    .select((eb) => eb.fn.countAll<number>().as('size'))
    .where('collection_id', '=', scope.collectionId)
    .executeTakeFirstOrThrow();
  const index = openKeywordIndex(db, record.id);
  const { terms, weights } = await weighQuery(index, size, query, added);
  return { weights, candidates: await index.search(terms, scope, k), degraded };
}

async function byVector(
  db: Database,
  stores: VectorStores,
  { scope, embedded }: Lookup,
  k: number,
): Promise<{ candidates: Candidate[]; degraded: Degradation[] }> {
  if (!embedded || !(await hasPassages(db, scope))) return { candidates: [], degraded: [] };
  const { index, vector } = embedded;
  const store = index && stores.open(db, index);
  try {
    if (index && store && (await isWhole(db, index))) {
      const candidates = await nearestInScope(db, store, { vector, scope, k });
      if (candidates.length === 0) throw new Error('it has lost its vectors, and is being filled again.');
      return { candidates, degraded: [] };
    }
    // A part-filled index would favour the passages that it happens to hold. If its server is down, that is the cause to name.
    if (index?.store !== IN_DATABASE) await store?.count();
    return { candidates: [], degraded: await whileFilling(db, scope, 'vector') };
  } catch (error) {
    if (error instanceof DatabaseUnavailable) throw error;
    const detail = `Searched by keyword alone, as the vector store failed: ${messageOf(error)}`;
    return { candidates: [], degraded: [{ component: 'vector_store', code: 'unavailable', detail }] };
  }
}

async function withEvidence(
  db: Database,
  lookup: Lookup,
  candidates: Candidate[],
  weights: Found['weights'],
): Promise<Match[]> {
  const { scope, query, embedded, tuning } = lookup;
  const scores = new Map(candidates.map(({ passage_id, score }) => [passage_id, score]));
  const stored = await loadPassages(db, scope, [...scores.keys()], embedded?.index?.made_by);
  const readsQuery = embedded?.languages.includes(languageOf(query));
  const overlapOf = overlapWith(query, weights);
  const read = stored.map(({ passage, searchText, vector }) => {
    // A model finds all text of a language that it lacks alike, so its similarity is then no evidence.
    const isReadable =
      embedded && vector && readsQuery && embedded.languages.includes(languageOf(passage.text));
    const similarity = isReadable ? similarityTo(embedded, toVector(vector)) : null;
    return { passage, fused: scores.get(passage.id) ?? 0, overlap: overlapOf(searchText), similarity };
  });
  return rescore(read, { query, weights }, tuning.retrieval.bonus).map(
    ({ passage, fused, overlap, similarity }) => ({
      passage,
      fused,
      ...weighEvidence(overlap, weights, similarity, tuning.evidence),
    }),
  );
}

function vectorWeight({ collection, query, embedded, tuning }: Lookup): number {
  if (!embedded?.languages.includes(languageOf(query))) return tuning.retrieval.foreign_vector_weight;
  return tuning.collections[collection]?.vector_weight ?? tuning.retrieval.vector_weight;
}

export async function search(db: Database, stores: VectorStores, request: Search): Promise<Found> {
  const { k, tuning, explain } = request;
  const wanted = Math.max(k, tuning.retrieval.candidates);
  const keywords = await byKeyword(db, request, wanted);
  const vectors = await byVector(db, stores, request, wanted);
  const fused = fuse(
    keywords.candidates,
    vectors.candidates,
    vectors.candidates.length > 0 ? vectorWeight(request) : 0,
    wanted,
  );
  const matches = await withEvidence(db, request, fused.slice(0, Math.max(k, RESCORED)), keywords.weights);
  const rescored = () => [
    ...matches.map(({ passage, fused: score }) => ({ passage_id: passage.id, score })),
    ...fused.slice(Math.max(k, RESCORED)),
  ];
  return {
    matches: matches.slice(0, k),
    weights: keywords.weights,
    degraded: [...keywords.degraded, ...vectors.degraded],
    stages: explain
      ? { keywords: keywords.candidates, vectors: vectors.candidates, fused: rescored() }
      : undefined,
  };
}

const PROBED_PASSAGES = 5;

/** A cheap look: the evidence of the best few passages by keyword, with no scan of the vectors. */
export async function probe(db: Database, lookup: Lookup): Promise<Omit<Probe, 'description'>> {
  const { candidates, weights } = await byKeyword(db, lookup, PROBED_PASSAGES);
  const [best] = (await withEvidence(db, lookup, candidates, weights)).sort(
    (a, b) => b.evidence - a.evidence,
  );
  return {
    collection: lookup.collection,
    has_documents: best !== undefined || (await hasPassages(db, lookup.scope)),
    evidence: best?.evidence ?? 0,
    matched: best?.matched ?? [],
  };
}
