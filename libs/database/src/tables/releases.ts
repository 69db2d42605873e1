import type { ChangeKind, OptimizationOutcome } from '@shirabe/contracts';

/** The evaluator writes these. The router and the RAG services read the live release from them. */
export interface ReleaseTables {
  releases: {
    id: string;
    /** Null for a draft, which exists only while the optimiser tries it. */
    number: number | null;
    passed: 0 | 1;
    verdict: string;
    evidence: string;
    /** How many changes it had before any was erased. */
    size: number;
    created_at: string;
  };
  release_changes: {
    release_id: string;
    position: number;
    learner: string;
    kind: ChangeKind;
    /** A `Change`, as JSON. */
    change: string;
    subject: string | null;
    collection_id: number | null;
    /** A `StoredWording`, as JSON. */
    wording: string | null;
    vector: Uint8Array | null;
  };
  /** `run_id` turns null when the feedback goes. The change then applies to no one, and is soon deleted. */
  release_sources: { release_id: string; position: number; place: number; run_id: string | null };
  /** The last is the live release. */
  activations: {
    sequence: number;
    release_id: string;
    /** The activation that a rollback restores; 0 is the start, with the defaults. Null if there is none. */
    back_to: number | null;
    subject: string;
    created_at: string;
  };
  optimizations: {
    job_id: string;
    activate: 0 | 1;
    budget: number;
    model_calls: number;
    outcome: OptimizationOutcome | null;
    detail: string | null;
    release_id: string | null;
    created_at: string;
  };
  /** The ratings that an optimisation has seen. A `spent` one was held out, or is in a release, and can't be a test again. */
  feedback_uses: { run_id: string; spent: 0 | 1 };
}
