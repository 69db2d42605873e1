import { z } from 'zod';
import { limits } from '../limits.ts';
import { label, PageQuery, Question } from './fields.ts';
import { AskRequest, RunStatus, Turn } from './runs.ts';
import { CollectionChoice } from './search.ts';

export const ThreadSummary = z
  .object({
    thread_id: z.string(),
    title: z.string().describe('The start of its own first question.'),
    status: RunStatus.describe('Of its latest run.'),
    last_run_id: z.string(),
    forked_from: z
      .object({ thread_id: z.string(), run_id: z.string(), checkpoint_id: z.string() })
      .nullable(),
    created_at: z.string(),
    updated_at: z.string(),
  })
  .meta({ id: 'ThreadSummary' });
export type ThreadSummary = z.infer<typeof ThreadSummary>;

export const ThreadQuery = PageQuery.extend({
  limit: PageQuery.shape.limit.unwrap().default(limits.pageSize).describe('Runs, counted from the latest.'),
});

export const Thread = ThreadSummary.extend({
  messages: z.array(Turn.extend({ run_id: z.string() })).describe('Oldest first.'),
  next_cursor: z.string().nullable().describe('Gives the messages before these.'),
}).meta({ id: 'Thread' });
export type Thread = z.infer<typeof Thread>;

export const CheckpointSummary = z
  .object({
    checkpoint_id: z.string(),
    run_id: z.string(),
    node: z.string().describe('The node that had just finished, or "__start__".'),
    next: z.array(z.string()).describe('The nodes that come next: none at the end.'),
    created_at: z.string(),
  })
  .meta({ id: 'CheckpointSummary' });
export type CheckpointSummary = z.infer<typeof CheckpointSummary>;

export const ThreadHistory = z
  .object({
    checkpoints: z.array(CheckpointSummary).describe('Newest first.'),
    next_cursor: z.string().nullable(),
  })
  .meta({ id: 'ThreadHistory' });
export type ThreadHistory = z.infer<typeof ThreadHistory>;

export const Checkpoint = CheckpointSummary.extend({
  values: z
    .record(z.string(), z.unknown())
    .describe("The graph's state. Its keys may change between releases."),
}).meta({ id: 'Checkpoint' });
export type Checkpoint = z.infer<typeof Checkpoint>;

export const ForkValues = z
  .strictObject({
    question: Question.optional(),
    query: Question.optional().describe('What the answer agent searches for, in place of its queries.'),
    collections: CollectionChoice.optional(),
    input: z.unknown().optional().describe("An agent's whole input."),
  })
  .refine(
    ({ question, input }) => question === undefined || input === undefined,
    'give question or input, not both',
  );
export type ForkValues = z.infer<typeof ForkValues>;

export const ForkRequest = AskRequest.pick({ stream: true, background: true })
  .extend({ checkpoint_id: label(200), values: ForkValues.optional() })
  .meta({ id: 'ForkRequest' });
export type ForkRequest = z.infer<typeof ForkRequest>;
