import { z } from 'zod';
import { MemberResult } from './agents.ts';
import { DocumentId } from './documents.ts';
import { CollectionName, Question } from './fields.ts';
import { Citation, type Run } from './runs.ts';

export const QUIZ_CHOICES = 4;
const MOST_QUESTIONS = 30;
const NOTES_CHARACTERS = 50_000;

export const Difficulty = z.enum(['easy', 'medium', 'hard']);
export type Difficulty = z.infer<typeof Difficulty>;

export const QuizInput = z
  .strictObject({
    notes: z
      .string()
      .max(NOTES_CHARACTERS, `must be at most ${NOTES_CHARACTERS} characters. Add longer notes as a document`)
      .optional()
      .describe('Pasted text.'),
    topic: Question.optional().describe('Looked up in the collections.'),
    document: z
      .union([
        z.strictObject({ collection: CollectionName, document_id: DocumentId }),
        z
          .string()
          .max(1100)
          .regex(/^[^/\p{Cc}]+\/\P{Cc}+$/u, 'must be COLLECTION/ID')
          .normalize('NFC'),
      ])
      .optional()
      .describe('Its collection and id, or both as COLLECTION/ID.'),
    count: z.int().min(1).max(MOST_QUESTIONS).default(5),
    difficulty: Difficulty.default('medium'),
  })
  .refine(
    ({ notes, topic, document }) => [notes, topic, document].filter((one) => one !== undefined).length === 1,
    'give exactly one of notes, topic and document',
  );
export type QuizInput = z.infer<typeof QuizInput>;

export const QuizCitation = Citation.extend({
  kind: z
    .enum(['document', 'notes'])
    .describe('For `notes`, the location counts into the pasted text, and no document is named.'),
}).meta({ id: 'QuizCitation' });
export type QuizCitation = z.infer<typeof QuizCitation>;

export const QuizQuestion = z.object({
  question: z.string(),
  choices: z.array(z.string()),
  answer: z.string().describe('The right choice.'),
  answer_index: z.int().describe('Its place in `choices`, from 0.'),
  explanation: z.string(),
  citation: QuizCitation,
  objections: z.array(z.string()).describe('What the evaluator still found wrong. Empty when it passed.'),
});
export type QuizQuestion = z.infer<typeof QuizQuestion>;

/** The `output` of a quiz run. */
export const Quiz = z.object({
  source: z.enum(['notes', 'topic', 'document']),
  difficulty: Difficulty,
  questions: z.array(QuizQuestion),
  passed: z.boolean().describe('False when this is the best attempt, or no evaluator could check it.'),
  attempts: z.int(),
});
export type Quiz = z.infer<typeof Quiz>;

const WithResults = z.object({ results: z.array(MemberResult) });

/** The quiz that a run made, or the last that a member made for it. */
export function quizIn({ agent, output }: Pick<Run, 'agent' | 'output'>): Quiz | undefined {
  const makers = [{ agent, output }, ...(WithResults.safeParse(output).data?.results ?? [])];
  return makers
    .flatMap((maker) => (maker.agent === 'quiz' && Quiz.safeParse(maker.output).data) || [])
    .at(-1);
}

export const QuizAnswers = z
  .strictObject({
    run_id: z.uuid(),
    answers: z
      .array(
        z
          .union([
            z
              .int()
              .min(0)
              .max(QUIZ_CHOICES - 1),
            z.string().max(2000),
          ])
          .nullable(),
      )
      .max(MOST_QUESTIONS)
      .describe("One for each question: a choice's place from 0, its text, or null to skip."),
  })
  .meta({ id: 'QuizAnswers' });
export type QuizAnswers = z.infer<typeof QuizAnswers>;

const AnsweredQuestion = QuizQuestion.extend({ chosen: z.int().nullable(), correct: z.boolean() });

export const QuizResult = z
  .object({
    id: z.string(),
    run_id: z.string(),
    created_at: z.string(),
    difficulty: Difficulty,
    score: z.int(),
    total: z.int(),
    questions: z
      .array(AnsweredQuestion)
      .nullable()
      .describe('Null once a document behind them is deleted, or no longer yours to read.'),
    share_url: z.string().nullable().describe('A path on this gateway that needs no key. Null once revoked.'),
  })
  .meta({ id: 'QuizResult' });
export type QuizResult = z.infer<typeof QuizResult>;

export const SharedQuizResult = QuizResult.pick({
  created_at: true,
  difficulty: true,
  score: true,
  total: true,
})
  .extend({
    questions: z
      .array(AnsweredQuestion.omit({ citation: true, objections: true }))
      .nullable()
      .describe('Null unless the quiz came from pasted notes.'),
  })
  .meta({ id: 'SharedQuizResult' });
export type SharedQuizResult = z.infer<typeof SharedQuizResult>;

export const SHARED_QUIZ_PATH = '/shared/quiz';
