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
import { routingEvidence } from '../learned/promotion.ts';
import { evidenceAlone, weighEvidence, type Read } from './evidence.ts';
import { fuse } from './fusion.ts';
import { overlapWith } from './overlap.ts';
import { loadPassages } from './passages.ts';
import { rescore, RESCORED } from './rescore.ts';
import { weighQuery } from './weights.ts';

export interface QueryVector extends Pick<EmbeddingModel, 'languages' | 'similarity'> {
  vector: Float32Array;
  name?: string;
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
  release?: string;
}

export interface Search extends Lookup {
  k: number;
  added?: string;
  explain?: boolean;
  with_embedding?: boolean;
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
  if (!record) return { weights: [], size: 0, candidates: [], degraded };
  const index = openKeywordIndex(db, record.id);
  const size = await index.size();
  const { terms, weights } = await weighQuery(index, size, query, added, scope);
  return { weights, size, candidates: await index.search(terms, scope, k), degraded };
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

async function readCandidates(
  db: Database,
  { scope, query, embedded }: Lookup,
  candidates: Candidate[],
  weights: Found['weights'],
): Promise<(Read & Pick<Match, 'passage'>)[]> {
  const scores = new Map(candidates.map(({ passage_id, score }) => [passage_id, score]));
  const stored = await loadPassages(db, scope, [...scores.keys()], embedded?.index?.made_by);
  const asked = languageOf(query);
  const overlapOf = overlapWith(query, weights);
  return stored.map(({ passage, searchText, vector }) => {
    const language = languageOf(passage.text);
    // A model finds all text of a language that it lacks alike, so its similarity is then no evidence.
    const isReadable =
      embedded && vector && [asked, language].every((one) => embedded.languages.includes(one));
    return {
      passage,
      fused: scores.get(passage.id) ?? 0,
      overlap: overlapOf(searchText),
      similarity: isReadable ? similarityTo(embedded, toVector(vector)) : null,
      isForeign: language !== asked,
    };
  });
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
  const { weights } = keywords;
  // Lists that were not cut show that the caller's scope is small, however large the collection is.
  const passages = fused.length < wanted && vectors.candidates.length > 0 ? fused.length : keywords.size;
  const asked = { query: request.query, weights, passages };
  const toRead = Math.max(k, RESCORED);
  const read = await readCandidates(db, request, fused.slice(0, toRead), weights);
  const ranked = rescore(read, asked, tuning.retrieval.bonus);
  const rescored = () => [
    ...ranked.map(({ passage, fused: score }) => ({ passage_id: passage.id, score })),
    ...fused.slice(toRead),
  ];
  return {
    matches: weighEvidence(ranked, asked, tuning.evidence)
      .slice(0, k)
      .map(({ passage, fused, evidence, alone, overlap: { matched, coverage }, similarity }) => ({
        passage,
        fused,
        evidence,
        alone,
        matched,
        signals: { coverage, similarity },
      })),
    weights,
    degraded: [...keywords.degraded, ...vectors.degraded],
    stages: explain
      ? { keywords: keywords.candidates, vectors: vectors.candidates, fused: rescored() }
      : undefined,
  };
}

const PROBED_PASSAGES = 5;

/** A cheap look: the evidence of the best few passages by keyword. Only a multilingual model's vectors are scanned, as keywords don't cross languages. */
export async function probe(
  db: Database,
  lookup: Lookup,
  stores: VectorStores,
): Promise<Omit<Probe, 'description'>> {
  const { candidates, weights } = await byKeyword(db, lookup, PROBED_PASSAGES);
  const isMultilingual = (lookup.embedded?.languages.length ?? 0) > 1;
  const nearest = isMultilingual ? (await byVector(db, stores, lookup, PROBED_PASSAGES)).candidates : [];
  const read = await readCandidates(db, lookup, [...candidates, ...nearest], weights);
  const [best] = read
    .map((one) => ({ ...one, evidence: evidenceAlone(one, weights, lookup.tuning.evidence) }))
    .sort((a, b) => b.evidence - a.evidence);
  return {
    collection: lookup.collection,
    has_documents: best !== undefined || (await hasPassages(db, lookup.scope)),
    evidence: await routingEvidence(db, lookup, weights, best?.evidence ?? 0),
    matched: best?.overlap.matched ?? [],
  };
}
