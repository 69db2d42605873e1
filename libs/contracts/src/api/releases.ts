import { z } from 'zod';
import { PromptOverride } from '../tuning.ts';
import { PageQuery } from './fields.ts';

/** The id of the release that has learned nothing: the config file's tuning, as it is. */
export const DEFAULTS = 'defaults';

const share = z.number().min(0).max(1);

export const Change = z
  .discriminatedUnion('kind', [
    z.object({
      kind: z.literal('wording'),
      collection: z.string(),
      question: z.string().describe('Questions worded like this one lead to the document.'),
      document_id: z.string(),
      weight: share.describe('How far the ratings of that question agree on the document.'),
    }),
    z.object({ kind: z.literal('vector_weight'), collection: z.string(), from: share, to: share }),
    z.object({ kind: z.literal('answer_at'), collection: z.string(), from: share, to: share }),
    z.object({
      kind: z.literal('instructions'),
      signature: z.string(),
      from: z.string(),
      to: z.string(),
    }),
    z.object({
      kind: z.literal('example'),
      signature: z.string(),
      example: PromptOverride.shape.examples.unwrap().element,
    }),
  ])
  .meta({ id: 'Change', description: 'One thing that a release does otherwise than the defaults.' });
export type Change = z.infer<typeof Change>;

export const ChangeKind = z.enum(['wording', 'vector_weight', 'answer_at', 'instructions', 'example']);
export type ChangeKind = z.infer<typeof ChangeKind>;

export const ReleaseChange = z
  .object({
    change: Change,
    learner: z.string(),
    sources: z.array(z.string()).describe('The runs whose feedback it holds. It is erased with any of them.'),
    subject: z.string().nullable().describe('If set, it applies to this caller alone.'),
  })
  .meta({ id: 'ReleaseChange' });
export type ReleaseChange = z.infer<typeof ReleaseChange>;

export const ChangeQuery = PageQuery.extend({ kind: ChangeKind.optional() });
export type ChangeQuery = z.infer<typeof ChangeQuery>;

export const Comparison = z
  .object({
    name: z.string().describe('A learner, or the guard `grounding` or `abstention`.'),
    measure: z.string(),
    questions: z.int().describe('Held-out questions, with near-duplicates counted once.'),
    live: z.number(),
    candidate: z.number(),
    low: z.number().describe("The lower end of the difference's confidence interval."),
    high: z.number(),
    confidence: z.number(),
    passed: z.boolean(),
  })
  .meta({ id: 'Comparison', description: 'The candidate beside the live release. Scores are from 0 to 1.' });
export type Comparison = z.infer<typeof Comparison>;

export const Evidence = z
  .object({
    compared_with: z.string().describe('The release that was live.'),
    learned_from: z.int().describe('Ratings.'),
    held_out: z.int(),
    capped: z.int().describe('Ratings left out to cap the influence of their callers.'),
    gains: z
      .array(Comparison)
      .describe("Each passes if its interval clears zero, and only then are that learner's changes kept."),
    guards: z
      .array(Comparison)
      .describe('Each passes unless it fell, surely or by over 0.02. They are run only after a gain.'),
    model_calls: z.int(),
  })
  .meta({ id: 'Evidence' });
export type Evidence = z.infer<typeof Evidence>;

export const Release = z
  .object({
    id: z.string(),
    number: z.int().describe('Counts up. The defaults are 0.'),
    active: z.boolean(),
    passed: z.boolean().describe('Only a release that passed the gate can be activated.'),
    verdict: z.string().describe('Why it passed or did not, in words.'),
    changes: z.record(ChangeKind, z.int()).describe('How many of each kind it holds. `/changes` lists them.'),
    erased: z.int().describe('Changes that went with their sources.'),
    evidence: Evidence.nullable().describe('Null for the defaults.'),
    created_at: z.string().nullable(),
    activated_at: z.string().nullable().describe('When it last went live.'),
    activated_by: z.string().nullable(),
  })
  .meta({ id: 'Release' });
export type Release = z.infer<typeof Release>;

export const NewOptimization = z
  .strictObject({
    activate: z
      .boolean()
      .optional()
      .describe('If the candidate passes its gate. By default, `learning.activate`.'),
    model_calls: z
      .int()
      .min(0)
      .max(100_000)
      .optional()
      .describe('The most chat calls that it may make. By default, `learning.model_calls`.'),
  })
  .meta({ id: 'NewOptimization' });
export type NewOptimization = z.infer<typeof NewOptimization>;

export const OptimizationOutcome = z.enum([
  'too_little_feedback',
  'nothing_learned',
  'rejected',
  'passed',
  'activated',
]);
export type OptimizationOutcome = z.infer<typeof OptimizationOutcome>;

export const Optimization = z
  .object({
    job_id: z.string(),
    outcome: OptimizationOutcome.nullable().describe('Null until its job is done.'),
    detail: z.string().nullable().describe('The outcome in words, with what to do next.'),
    release_id: z.string().nullable(),
    activate: z.boolean(),
    budget: z.int().describe('The most chat calls that it may make.'),
    model_calls: z.int(),
    created_at: z.string(),
  })
  .meta({ id: 'Optimization' });
export type Optimization = z.infer<typeof Optimization>;
