import { z } from 'zod';
import { limits } from '../limits.ts';
import { DocumentId } from './documents.ts';
import { CollectionName, label, PageQuery } from './fields.ts';
import { RunStatus } from './runs.ts';

export const Rating = z.enum(['up', 'down']);
export type Rating = z.infer<typeof Rating>;

export const NewFeedback = z
  .strictObject({
    run_id: label(200),
    rating: Rating,
    correction: z
      .string()
      .max(limits.answerCharacters)
      .nullish()
      .describe('What the answer should have been.'),
    documents: z
      .array(z.strictObject({ collection: CollectionName, document_id: DocumentId }))
      .max(20)
      .optional()
      .describe('Those that do answer the question.'),
    share: z
      .boolean()
      .optional()
      .describe("Lets this run's words and the correction into other callers' prompts."),
  })
  .meta({ id: 'NewFeedback' });
export type NewFeedback = z.infer<typeof NewFeedback>;

export const FeedbackQuery = PageQuery.extend({ run_id: label(200).optional() });
export type FeedbackQuery = z.infer<typeof FeedbackQuery>;

const DocumentVersion = z.object({ collection: z.string(), document_id: z.string(), version: z.int() });

export const Feedback = z
  .object({
    run_id: z.string(),
    subject: z.string(),
    rating: Rating,
    share: z.boolean().default(false),
    agent: z.string().default('answer'),
    status: RunStatus.optional().describe("The run's."),
    question: z.string().describe('As it was made to stand alone.'),
    correction: z.string().nullable(),
    documents: z.array(DocumentVersion).describe('Those that the caller named.'),
    cited: z.array(DocumentVersion).describe('Those that the run cited.'),
    collections: z.array(z.string()).describe('Those that the run searched.'),
    created_at: z.string(),
  })
  .meta({ id: 'Feedback' });
export type Feedback = z.infer<typeof Feedback>;
