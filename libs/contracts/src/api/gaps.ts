import { z } from 'zod';
import { CollectionName, PageQuery } from './fields.ts';

export const GapsQuery = PageQuery.extend({
  collection: CollectionName.optional(),
  days: z.coerce.number().int().min(1).max(3650).default(90).describe('How far back questions count.'),
});
export type GapsQuery = z.infer<typeof GapsQuery>;

export const Gap = z
  .object({
    topic: z.string().describe('The words that its questions share.'),
    collection: z.string().nullable().describe('Where they were looked for first; null if nowhere.'),
    count: z.int().describe('How many times it was asked.'),
    askers: z.int().describe('By how many callers.'),
    abstained: z.int(),
    down_rated: z.int(),
    last_asked_at: z.string(),
    questions: z
      .array(z.object({ question: z.string(), count: z.int(), correction: z.string().nullable() }))
      .describe('Up to five wordings, of those that you may read. It may be empty.'),
  })
  .meta({ id: 'Gap' });
export type Gap = z.infer<typeof Gap>;

export const StaleAnswer = z
  .object({
    run_id: z.string(),
    question: z.string(),
    rated_at: z.string(),
    documents: z
      .array(
        z.object({
          collection: z.string(),
          document_id: z.string(),
          cited_version: z.int(),
          version: z.int(),
        }),
      )
      .describe('Those that it cited and that have changed.'),
  })
  .meta({ id: 'StaleAnswer' });
export type StaleAnswer = z.infer<typeof StaleAnswer>;

export const Gaps = z
  .object({
    items: z.array(Gap).describe('Most asked first.'),
    stale: z.array(StaleAnswer).describe('Well-rated answers whose sources have changed, newest first.'),
    next_cursor: z.string().nullable().describe('Continues both lists.'),
    withheld: z.int().describe("Others' questions that are left out, as too few callers asked the like."),
    truncated: z.boolean().describe('There were too many questions, and only the newest were grouped.'),
  })
  .meta({ id: 'Gaps' });
export type Gaps = z.infer<typeof Gaps>;
