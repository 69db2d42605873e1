import type { SyncReport } from '@shirabe/contracts';
import type { Generated } from 'kysely';

/** Each RAG service writes the rows of its own collections. */
export interface RagTables {
  rag_services: { name: string };
  collections: {
    id: Generated<number>;
    name: string;
    service: string;
    description: string;
    /** A name from the config file. */
    embedding_model: Generated<string>;
    /** For text files that declare none and are not UTF-8. */
    encoding: string | null;
    /** The groups and subjects that may write to it, as JSON. With none, every writer may. */
    writers: Generated<string>;
    created_at: string;
    deleted_at: string | null;
  };
  collection_groups: { collection_id: number; name: string };
  sources: {
    collection_id: number;
    name: string;
    ref: string;
    /** Who last claimed the name while they could see all of it. Null in what earlier releases wrote. */
    subject: string | null;
    last_success_at: string | null;
    last_error: string | null;
    /** As its sync last reported. */
    status: Generated<'added' | SyncReport['status']>;
    /** With no further report by then, it has stopped syncing. */
    due_at: string | null;
  };
  /** A row outlives its document, as a tombstone. */
  documents: {
    key: Generated<number>;
    collection_id: number;
    id: string;
    /** Counts accepted writes and deletes. */
    sequence: number;
    /** The number of the last version that was made current. */
    version: Generated<number>;
    /** Versions up to this one were deleted. */
    erased_version: Generated<number>;
  };
  document_groups: { document_key: number; name: string };
  /**
   * An accepted write: `pending` while its job builds it, then `current`, then `retired` until it is purged.
   * One that its job left undone is `shelved` for a retry.
   */
  versions: {
    id: Generated<number>;
    collection_id: number;
    document_key: number;
    sequence: number;
    state: 'pending' | 'current' | 'shelved' | 'retired';
    job_id: string;
    file_id: string;
    file_name: string | null;
    encoding: string | null;
    /** SHA-256 of the bytes. Null in what the first release wrote. */
    digest: string | null;
    /** Why a shelved version could not be read. */
    failure: string | null;
    /** Equal for two writes of the same content and fields. Null once a patch has changed the fields. */
    fingerprint: string | null;
    title: string | null;
    url: string | null;
    source: string | null;
    modified_at: string | null;
    metadata: string;
    created_at: string;
  };
  /** The groups that a version had when a later write changed its document's. They must admit the caller too. */
  version_groups: { version_id: number; name: string };
  version_texts: { version_id: number; text: string };
  /** Each scalar of a current version's metadata, as JSON, for filters. */
  version_metadata: { version_id: number; key: string; value: string };
  passages: {
    id: Generated<number>;
    collection_id: number;
    version_id: number;
    position: number;
    text_hash: string;
    location: string;
    text: string;
    search_text: string;
  };
  embeddings: { collection_id: number; model: string; text_hash: string; vector: Uint8Array };
  indexes: {
    id: Generated<number>;
    collection_id: number;
    kind: 'keyword' | 'vector';
    /** The tokeniser of a keyword index, or the model of a vector index. */
    made_by: string;
    dimensions: number | null;
    /** `database`, or the kind of vector server that holds it. */
    store: Generated<string>;
    /** Its name on a vector server, which no other install's index has. */
    name: Generated<string>;
    /** The model's name in the config file. */
    embedding_model: Generated<string>;
    /** What a model's server gave for a fixed text, to tell when it starts to serve another. */
    fingerprint: Uint8Array | null;
    /** When a replica last said that it needs this index. Kept up only while there are several of its kind. */
    used_at: Generated<number>;
  };
  /** The passages that an index does not hold yet. */
  index_backlog: { index_id: number; passage_id: number; version_id: number };
  deletions: { sequence: Generated<number>; service: string; document_key: number; version: number };
}
