import type { Difficulty } from '@shirabe/contracts';

/** Written by the router agent. */
export interface QuizTables {
  /** It holds no text of the quiz, which stays with its run and is erased with it. */
  quiz_results: {
    id: string;
    run_id: string;
    subject: string;
    difficulty: Difficulty;
    /** The place of each choice made, or null. */
    chosen: string;
    score: number;
    total: number;
    /** Null once its link is revoked. */
    token: string | null;
    created_at: string;
  };
}
