import type { Decision, RunStatus } from '@shirabe/contracts';

export interface RouterTables {
  /** A client may choose a thread's id, so each subject has ids of its own. */
  threads: { id: string; subject: string; created_at: string; updated_at: string };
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
    /** What an interrupted run waits for. */
    pending: string | null;
    /** Null while it is active, and if a release before retention ended it. */
    ended_at: string | null;
    /** When retention took its checkpoints. */
    pruned_at: string | null;
    /** When its erasure reached its actions and heirs, which a release before those leaves out. */
    cleared_at: string | null;
  };
  /** The turns that a fork has in common with the thread that it came from. */
  shared_turns: { subject: string; thread_id: string; run_id: string };
  /** Each attempt at using a tool, and its owner's decision on it. */
  actions: {
    id: string;
    run_id: string;
    key: string;
    position: number;
    tool: string;
    destination: string;
    address_hash: string;
    repeatable: number;
    outcome_unknown: number;
    state: 'waiting' | 'approved' | 'sent' | 'settled';
    decision: Decision | null;
    /** The last event before the decision let the run go on. */
    after_event: number | null;
    input: string;
    result: string | null;
  };
  run_events: { run_id: string; id: number; event: 'step' | 'text'; data: string };
  /** A run's calls of the chat model, as JSON. */
  run_predictions: { run_id: string; position: number; prediction: string };
  run_sources: { run_id: string; service: string; document_key: number; version: number };
  /** The heir read the other run's answer, and so rests on its sources too. */
  run_heirs: { heir_id: string; run_id: string };
  /** Runs whose newest sources have not been checked for deletions yet. */
  unchecked_runs: { id: string; run_id: string };
  /** How far each RAG service's deletions have been purged. */
  deletion_cursors: { service: string; sequence: number };
  checkpoints: {
    run_id: string;
    namespace: string;
    id: string;
    parent_id: string | null;
    checkpoint: Uint8Array;
    metadata: Uint8Array;
    /** What the run had shown by then. Null if a release before forks wrote it. */
    outcome: string | null;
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
