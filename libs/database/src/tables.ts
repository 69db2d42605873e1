import type { JobStatus, RunStatus, SyncReport } from '@shirabe/contracts';
import type { Generated, Kysely } from 'kysely';

// Times that people see are ISO 8601 text in UTC, which sorts. Leases are milliseconds. JSON is kept as text.

interface JobNote {
  key: Generated<number>;
  job_id: string;
  id: string;
  code: string;
  detail: string;
}

/** Written through this library, by any service. */
interface SharedTables {
  files: { id: string; bytes: Uint8Array };
  /** Documents that the gateway has stored and no RAG service has accepted yet. */
  uploads: {
    id: string;
    position: number;
    file_id: string;
    digest: string;
    fields: string;
    created_at: string;
  };
  jobs: {
    id: string;
    owner: string;
    kind: string;
    status: JobStatus;
    payload: string;
    subject: string | null;
    collection: string | null;
    attempts: Generated<number>;
    lease: string | null;
    /** A queued job waits until then; a running job's lease lapses then. */
    due_at: number;
    total: number;
    completed: Generated<number>;
    unchanged: Generated<number>;
    error: string | null;
    created_at: string;
    finished_at: string | null;
  };
  job_failures: JobNote;
  job_warnings: JobNote;
}

/** Each RAG service writes the rows of its own collections. */
interface RagTables {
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
    created_at: string;
    deleted_at: string | null;
  };
  collection_groups: { collection_id: number; name: string };
  sources: {
    collection_id: number;
    name: string;
    ref: string;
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

interface RouterTables {
  /** A client may choose a thread's id, so each subject has ids of its own. */
  threads: { id: string; subject: string; created_at: string };
  runs: {
    id: string;
    thread_id: string;
    turn: number;
    subject: string;
    agent: string;
    status: RunStatus;
    trace_id: string;
    /** The request with its caller, deadline and tuning: all that another replica needs to take the run over. */
    brief: string;
    outcome: string;
    created_at: string;
    erased_at: string | null;
  };
  run_events: { run_id: string; id: number; event: 'step' | 'text'; data: string };
  run_sources: { run_id: string; service: string; document_key: number; version: number };
  /** How far each RAG service's deletions have been purged. */
  deletion_cursors: { service: string; sequence: number };
  checkpoints: {
    run_id: string;
    namespace: string;
    id: string;
    parent_id: string | null;
    checkpoint: Uint8Array;
    metadata: Uint8Array;
  };
  checkpoint_writes: {
    run_id: string;
    namespace: string;
    checkpoint_id: string;
    task_id: string;
    task_path: string;
    position: number;
    channel: string;
    type: string;
    value: Uint8Array;
  };
}

export type Tables = SharedTables & RagTables & RouterTables;

/** A connection, or a transaction on it. */
export type Database = Kysely<Tables>;
