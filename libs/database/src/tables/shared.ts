import type { JobStatus } from '@shirabe/contracts';
import type { Generated } from 'kysely';

interface JobNote {
  key: Generated<number>;
  job_id: string;
  id: string;
  code: string;
  detail: string;
}

/** Written through this library, by any service. */
export interface SharedTables {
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
