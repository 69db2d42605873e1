import type { Caller, Change, Rating, RunStatus, Source } from '@shirabe/contracts';
import type { StoredWording } from '@shirabe/database';
import type { ChatModel } from '@shirabe/models';

export interface RatedDocument extends Source {
  collection: string;
  document_id: string;
}

/** One rating of one run. */
export interface Rated {
  run_id: string;
  caller: Caller;
  rating: Rating;
  agent: string;
  status: RunStatus;
  question: string;
  correction: string | null;
  /** The collections that the run searched, best first. */
  route: string[];
  /** The documents that answer: those that the caller named, or else those that an up-rated run cited. */
  right: RatedDocument[];
  /** Those that a down-rated run cited, and the caller did not name. */
  wrong: RatedDocument[];
  created_at: string;
  /** Near-duplicate questions share this number, and are never on both sides of the split. */
  group: number;
}

/** A change, with what it was learned from. */
export interface Learned {
  change: Change;
  /**
   * The runs whose text or documents it may hold. It is erased with the feedback of any of them, and applies only
   * to a caller who may read every document behind them. A number fitted to many ratings needs none.
   */
  sources: string[];
  /** It applies to this caller alone, as text from their own threads must. */
  subject?: string;
  /** For a wording: its document, and its question's embedding. */
  wording?: StoredWording & { vector?: Float32Array };
}

export interface Budget {
  /** Every call is counted, and one past the budget throws `budget_exceeded`. Absent with no chat model. */
  chat: ChatModel | undefined;
  /** The calls left for learning and for `score` together. */
  left(): number;
}

export interface Lesson {
  /** The learning part, oldest first. */
  feedback: Rated[];
  /** How many ratings `score` will be given, to leave calls for them. */
  heldOut: number;
  /** This learner's changes in the live release. */
  live: Learned[];
  budget: Budget;
  signal: AbortSignal;
}

/** How one held-out question fared under each, from 0 to 1. */
export interface Paired {
  group: number;
  live: number;
  candidate: number;
}

export interface Proposal {
  /** They take the place of all of this learner's changes in the live release. */
  changes: Learned[];
  /** Called once. It leaves out the ratings that its measure can't judge, or that the budget doesn't reach. */
  score(heldOut: Rated[]): Promise<Paired[]>;
  /** Once the gate is passed: the changes to publish, such as with those that the held-out part teaches too. */
  complete?(heldOut: Rated[]): Promise<Learned[]>;
}

/** One way of learning from feedback. The optimiser splits, gates, stores and erases; a learner writes nothing. */
export interface Learner {
  name: string;
  /** What `score` measures, such as "nDCG@10". */
  measure: string;
  /** Undefined when it finds nothing better than the live release. */
  propose(lesson: Lesson): Promise<Proposal | undefined>;
}
