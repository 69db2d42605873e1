import { randomBytes } from 'node:crypto';
import {
  SHARED_QUIZ_PATH,
  ShirabeError,
  type Caller,
  type Page,
  type PageQuery,
  type Quiz,
  type QuizAnswers,
  type QuizResult,
} from '@shirabe/contracts';
import { readTimeCursor, timeKey, toPage, type Database, type Tables } from '@shirabe/database';

export type ResultRow = Tables['quiz_results'];

const newToken = (): string => randomBytes(24).toString('base64url');

function placesOf({ questions }: Quiz, answers: QuizAnswers['answers']): (number | null)[] {
  if (answers.length !== questions.length) {
    throw new ShirabeError(
      'invalid_request',
      `answers: the quiz has ${questions.length} questions, and ${answers.length} were answered. Send null to skip one.`,
    );
  }
  return answers.map((answer, at) => {
    if (typeof answer !== 'string') return answer;
    const place = questions[at]?.choices.indexOf(answer) ?? -1;
    if (place >= 0) return place;
    throw new ShirabeError(
      'invalid_request',
      `answers.${at}: is not one of that question's choices. Send its exact text, or its place from 0 as a number.`,
    );
  });
}

export async function insertResult(
  db: Database,
  { id, subject }: Pick<ResultRow, 'id' | 'subject'>,
  quiz: Quiz,
  { run_id, answers }: QuizAnswers,
): Promise<void> {
  const chosen = placesOf(quiz, answers);
  await db
    .insertInto('quiz_results')
    .values({
      id,
      run_id,
      subject,
      difficulty: quiz.difficulty,
      chosen: JSON.stringify(chosen),
      score: quiz.questions.filter(({ answer_index }, at) => answer_index === chosen[at]).length,
      total: chosen.length,
      token: newToken(),
      created_at: new Date().toISOString(),
    })
    .onConflict((conflict) => conflict.column('id').doNothing())
    .execute();
}

function resultsOf(db: Database, { subject }: Caller) {
  return db.selectFrom('quiz_results').selectAll().where('subject', '=', subject);
}

export async function loadResult(db: Database, id: string, caller: Caller): Promise<ResultRow> {
  const row = await resultsOf(db, caller).where('id', '=', id).executeTakeFirst();
  if (row) return row;
  throw new ShirabeError('not_found', `There is no quiz result "${id}". GET /v1/quiz-results lists yours.`);
}

export async function loadSharedResult(db: Database, token: string): Promise<ResultRow> {
  const row = await db.selectFrom('quiz_results').selectAll().where('token', '=', token).executeTakeFirst();
  if (row) return row;
  throw new ShirabeError('not_found', 'This link does not exist, or its owner has revoked it.');
}

export async function listResults(
  db: Database,
  caller: Caller,
  { cursor, limit }: PageQuery,
): Promise<Page<ResultRow>> {
  const before = readTimeCursor(cursor);
  const rows = await resultsOf(db, caller)
    .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(before.created_at, before.id)))
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, timeKey);
}

/** A live link stays as it is. One that was revoked never works again, as sharing anew makes another. */
export async function setShared(db: Database, id: string, isShared: boolean): Promise<void> {
  await db
    .updateTable('quiz_results')
    .set((eb) => ({ token: isShared ? eb.fn.coalesce('token', eb.val(newToken())) : null }))
    .where('id', '=', id)
    .execute();
}

export async function deleteResult(db: Database, id: string): Promise<void> {
  await db.deleteFrom('quiz_results').where('id', '=', id).execute();
}

export function summaryOf(row: ResultRow): Omit<QuizResult, 'questions'> {
  const { id, run_id, created_at, difficulty, score, total, token } = row;
  return {
    id,
    run_id,
    created_at,
    difficulty,
    score,
    total,
    share_url: token && `${SHARED_QUIZ_PATH}/${token}`,
  };
}

export function answeredQuestions(row: ResultRow, { questions }: Quiz): NonNullable<QuizResult['questions']> {
  const places = JSON.parse(row.chosen) as (number | null)[];
  return questions.map((question, at) => {
    const chosen = places[at] ?? null;
    return { ...question, chosen, correct: chosen === question.answer_index };
  });
}
