import { z } from 'zod';
import { limits } from '../limits.ts';
import { Degradation } from './fields.ts';

export const GradeRequest = z
  .strictObject({
    answer: z.string().trim().min(1, 'must not be empty').max(limits.answerCharacters),
    sources: z.array(z.string()).max(100).describe('A marker [n] in the answer cites the nth source.'),
    question: z.string().max(limits.questionCharacters).optional(),
  })
  .meta({ id: 'GradeRequest' });
export type GradeRequest = z.infer<typeof GradeRequest>;

export const SentenceGrade = z.object({
  text: z.string(),
  supported: z.boolean(),
  score: z.number(),
  objection: z.string().optional().describe('Why the sentence is not supported.'),
});
export type SentenceGrade = z.infer<typeof SentenceGrade>;

export const Grade = z
  .object({
    supported: z.boolean().describe('Every sentence is supported.'),
    relevant: z.boolean().describe('The answer addresses the question; true when none was given.'),
    score: z.number().describe("The weakest sentence's score, from 0 to 1."),
    sentences: z.array(SentenceGrade),
  })
  .meta({ id: 'Grade' });
export type Grade = z.infer<typeof Grade>;

export const GradeReply = Grade.extend({ degraded: z.array(Degradation) }).meta({ id: 'GradeReply' });
export type GradeReply = z.infer<typeof GradeReply>;

/** An answer is as well supported as its weakest sentence. */
export function gradeOf(sentences: readonly SentenceGrade[], relevant: boolean): Grade {
  return {
    supported: sentences.length > 0 && sentences.every(({ supported }) => supported),
    relevant,
    score: sentences.length > 0 ? Math.min(...sentences.map(({ score }) => score)) : 0,
    sentences: sentences.map(({ text, supported, score, objection }) => ({
      text,
      supported,
      score,
      objection,
    })),
  };
}
