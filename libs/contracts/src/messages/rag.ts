import { z } from 'zod';
import { Collection, CollectionPatch, NewCollection } from '../api/collections.ts';
import { Document, DocumentPatch, DocumentSummary } from '../api/documents.ts';
import { Degradation, pageOf, PageQuery } from '../api/fields.ts';
import { JobAccepted } from '../api/jobs.ts';
import { Filter, Hit } from '../api/search.ts';
import { SourceChanges, SourceDocument, SourceOrigin, SourceSummary, SyncReport } from '../api/sources.ts';
import { Tuning } from '../tuning.ts';
import { ragExplainMessages } from './explain.ts';
import { healthMessages } from './health.ts';
import { message, Nothing } from './message.ts';
import { tunedMessage } from './tuned.ts';

export const Passage = Hit.omit({ score: true }).extend({
  id: z.int(),
  /** Names the document for good: neither its id nor its collection's name does, as both can be used again. */
  document_key: z.int(),
  modified_at: z.string(),
});
export type Passage = z.infer<typeof Passage>;

export const Match = z.object({
  passage: Passage,
  /** The fused score. It orders one collection's matches and means nothing outside it. */
  fused: z.number(),
  /** The calibrated chance that the passage answers the query. */
  evidence: z.number(),
  /** The same from the passage alone, without how it stands among the others. An older replica sends none. */
  alone: z.number().optional(),
  /** The query's keywords that the passage holds. */
  matched: z.array(z.string()),
  /** Feedback said that its document answers this very question. */
  vouched: z.boolean().optional(),
  /** What `evidence` was computed from. */
  signals: z.object({ coverage: z.number(), similarity: z.number().nullable() }),
});
export type Match = z.infer<typeof Match>;

/** Each keyword of a query with its share of the query's weight, by rarity in the collection. */
export const KeywordWeights = z.array(z.tuple([z.string(), z.number()]));
export type KeywordWeights = z.infer<typeof KeywordWeights>;

export const Probe = z.object({
  collection: z.string(),
  /** False when the caller may read nothing there. */
  has_documents: z.boolean(),
  evidence: z.number(),
  /** How near the query is to the collection's description, from 0 to 1. */
  description: z.number(),
  /** The query's keywords that the best passage holds. */
  matched: z.array(z.string()),
});
export type Probe = z.infer<typeof Probe>;

/** A document version that something was derived from. */
export const Source = z.object({ service: z.string(), document_key: z.int(), version: z.int() });
export type Source = z.infer<typeof Source>;

const Candidates = z.array(z.object({ passage_id: z.int(), score: z.number() }));

const inCollection = z.object({ collection: z.string() });
const inDocument = inCollection.extend({ id: z.string() });
const inSource = inCollection.extend({ name: z.string() });
const inJob = inCollection.extend({ job_id: z.string() });
const lookup = z.object({
  query: z.string(),
  filter: Filter.optional(),
  tuning: Tuning,
  /** The release whose wordings apply. */
  release: z.string().optional(),
});

/** What every RAG service answers, at its own address. */
export const ragMessages = {
  createCollection: message(NewCollection, Collection, { repeatable: false }),
  getCollection: message(inCollection, Collection),
  patchCollection: message(inCollection.extend({ patch: CollectionPatch }), Collection),
  reindex: message(inJob, JobAccepted),
  deleteCollection: message(inCollection, Nothing, { repeatable: false }),

  /** The documents travel by reference, as an upload in the database. Its id becomes the job's. */
  ingest: message(inCollection.extend({ upload_id: z.string() }), JobAccepted),
  listDocuments: message(inCollection.extend(PageQuery.shape), pageOf(DocumentSummary)),
  getDocument: message(inDocument, Document),
  getFile: message(inDocument, z.object({ file_id: z.string(), file_name: z.string().nullable() })),
  patchDocument: message(inDocument.extend({ patch: DocumentPatch }), Document),
  deleteDocument: message(inDocument, Nothing, { repeatable: false }),

  cancelJob: message(inJob, Nothing),
  retryJob: message(inJob, Nothing, { repeatable: false }),

  putSource: message(inSource.extend({ origin: SourceOrigin }), SourceSummary),
  listSources: message(inCollection.extend(PageQuery.shape), pageOf(SourceSummary)),
  reportSync: message(inSource.extend({ report: SyncReport }), SourceSummary),
  listSourceDocuments: message(inSource.extend(PageQuery.shape), pageOf(SourceDocument)),
  changeSourceDocuments: message(inSource.extend({ changes: SourceChanges }), Nothing),
  deleteSource: message(inSource, Nothing, { repeatable: false }),

  probe: tunedMessage(lookup.extend({ collections: z.array(z.string()) }), z.array(Probe)),
  search: tunedMessage(
    lookup.extend({
      collection: z.string(),
      k: z.int(),
      /** Words that help to find passages but do not count as evidence. */
      added: z.string().optional(),
      explain: z.boolean().optional(),
      with_embedding: z.boolean().optional(),
    }),
    z.object({
      matches: z.array(Match),
      weights: KeywordWeights,
      degraded: z.array(Degradation),
      /** The name of the model that embedded the query. */
      model: z.string().optional(),
      /** With `with_embedding`, if the model reads the query's language. */
      embedding: z
        .object({
          model: z.string(),
          vector: z.array(z.number()),
          similarity: z.object({ offset: z.number(), scale: z.number() }),
        })
        .optional(),
      /** With `explain`: the candidates after each stage. `reranked` is there only if a reranker was asked. */
      stages: z
        .object({
          keywords: Candidates,
          vectors: Candidates,
          fused: Candidates,
          reranked: Candidates.optional(),
        })
        .optional(),
    }),
  ),
  /** For each collection with documents for the caller, the share that are in a language which the query can't reach. */
  languages: message(
    lookup.omit({ tuning: true }).extend({ collections: z.array(z.string()) }),
    z.array(z.object({ collection: z.string(), beyond_reach: z.number() })),
  ),
  /** How near each text is to the query, by the collection's embedding model. Empty unless that is multilingual. */
  compare: message(
    inCollection.extend({ query: z.string(), texts: z.array(z.string()) }),
    z.array(z.number()),
  ),
  /** Those of the passages that are still current and that the caller may read. */
  passages: message(z.object({ ids: z.array(z.int()) }), z.array(Passage)),
  /** The ids of a document's passages, in reading order. */
  outline: message(inDocument, z.array(z.int())),
  /** For each word, the nearest spellings in what the caller may read: itself at distance 0 if it is there. */
  spell: message(
    z.object({ collections: z.array(z.string()), words: z.array(z.string()) }),
    z.array(z.object({ word: z.string(), spelling: z.string(), distance: z.number(), frequency: z.int() })),
  ),

  /** Those of the sources that were deleted, or that the caller may no longer read. */
  withdrawn: message(z.object({ sources: z.array(Source) }), z.array(Source)),
  /** The present versions of those of the documents that the caller may read. */
  versions: message(z.object({ document_keys: z.array(z.int()) }), z.array(Source)),
  /** The change log: each entry erases a document's versions up to `version`. */
  deletions: message(z.object({ after: z.int() }), z.array(Source.extend({ sequence: z.int() }))),

  ...healthMessages,
  ...ragExplainMessages,
};

/** A RAG service's name. It is part of a NATS subject, where dots and stars mean something. */
export const ServiceLabel = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/i, 'must be up to 64 ASCII letters, digits, "-" and "_", such as legal');

export function ragAddress(service: string): string {
  return `rag.${service}`;
}
