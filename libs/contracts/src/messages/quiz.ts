import { z } from 'zod';
import { pageOf, PageQuery } from '../api/fields.ts';
import { QuizAnswers, QuizResult, SharedQuizResult } from '../api/quiz.ts';
import { message, Nothing } from './message.ts';

const ofResult = z.object({ id: z.string() });

export const quizMessages = {
  /** The gateway mints `id`, so sending this twice stores one result. */
  submitQuiz: message(ofResult.extend({ submitted: QuizAnswers }), QuizResult),
  getQuizResult: message(ofResult, QuizResult),
  listQuizResults: message(PageQuery, pageOf(QuizResult.omit({ questions: true }))),
  deleteQuizResult: message(ofResult, Nothing, { repeatable: false }),
  shareQuizResult: message(ofResult.extend({ shared: z.boolean() }), QuizResult),
  /** The token is the only permission. */
  sharedQuizResult: message(z.object({ token: z.string() }), SharedQuizResult),
};
