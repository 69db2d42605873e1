import type { RunStatus } from '@shirabe/contracts';

export interface RouterTables {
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
