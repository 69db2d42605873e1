import {
  Quiz,
  quizIn,
  SharedQuizResult,
  ShirabeError,
  type quizMessages,
  type QuizResult,
} from '@shirabe/contracts';
import type { Api, Call } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { presentRun } from '../runs/reading.ts';
import { loadRun } from '../runs/store.ts';
import {
  answeredQuestions,
  deleteResult,
  insertResult,
  listResults,
  loadResult,
  loadSharedResult,
  setShared,
  summaryOf,
} from './results.ts';

export function quizHandlers(router: Router): Api<typeof quizMessages> {
  const { db } = router;

  /** The run's quiz, if it made one and the caller may still read what it came from. */
  async function quizOf(runId: string, call: Call): Promise<Quiz | undefined> {
    const run = await presentRun(router, await loadRun(db, runId, call.caller), call);
    // Until it ends, a member may yet make another.
    return run.status === 'completed' ? quizIn(run) : undefined;
  }

  async function getQuizResult({ id }: { id: string }, call: Call): Promise<QuizResult> {
    const row = await loadResult(db, id, call.caller);
    const quiz = await quizOf(row.run_id, call);
    return { ...summaryOf(row), questions: quiz ? answeredQuestions(row, quiz) : null };
  }

  return {
    getQuizResult,

    async submitQuiz({ id, submitted }, call) {
      const quiz = await quizOf(submitted.run_id, call);
      if (!quiz) {
        throw new ShirabeError(
          'conflict',
          'That run holds no quiz: it made none, has not completed, or its documents were withdrawn. POST /v1/agents/quiz/runs makes one.',
        );
      }
      await insertResult(db, { id, subject: call.caller.subject }, quiz, submitted);
      return getQuizResult({ id }, call);
    },

    async listQuizResults(query, { caller }) {
      const { items, next_cursor } = await listResults(db, caller, query);
      return { items: items.map(summaryOf), next_cursor };
    },

    async deleteQuizResult({ id }, { caller }) {
      await loadResult(db, id, caller);
      await deleteResult(db, id);
      return {};
    },

    async shareQuizResult({ id, shared }, call) {
      await loadResult(db, id, call.caller);
      await setShared(db, id, shared);
      return getQuizResult({ id }, call);
    },

    async sharedQuizResult({ token }) {
      const row = await loadSharedResult(db, token);
      const { agent, outcome } = await loadRun(db, row.run_id);
      // Notes that a supervisor handed over were not pasted, and may come from documents.
      const quiz = agent === 'quiz' ? Quiz.safeParse(outcome.output).data : undefined;
      // The schema leaves out all that a stranger may not see.
      return SharedQuizResult.parse({
        ...row,
        questions: quiz?.source === 'notes' ? answeredQuestions(row, quiz) : null,
      });
    },
  };
}
