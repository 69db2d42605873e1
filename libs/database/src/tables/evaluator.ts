import type { Rating, Role, RunStatus } from '@shirabe/contracts';

export interface EvaluatorTables {
  /** One for a run, and it goes when the run does. */
  feedback: {
    run_id: string;
    subject: string;
    role: Role;
    /** The caller's, as a JSON list. */
    caller_groups: string;
    rating: Rating;
    correction: string | null;
    agent: string;
    status: RunStatus;
    question: string;
    /** The collections that the run searched, best first, as a JSON list. */
    route: string;
    /** 1 if its giver lets the run's words into other callers' prompts. */
    shared: number;
    created_at: string;
  };
  /** The documents that the run cited or the caller named, and those that the run only read, which have no names here. */
  feedback_sources: {
    run_id: string;
    relation: 'read' | 'cited' | 'named';
    service: string;
    document_key: number;
    version: number;
    collection: string;
    document_id: string;
  };
  /** The run's calls of the chat model. One is `sound` if it was graded well and stood as it was written. */
  feedback_predictions: { run_id: string; position: number; prediction: string; sound: number };
  /** How far each RAG service's deletions have been purged from feedback. */
  feedback_cursors: { service: string; sequence: number };
}
