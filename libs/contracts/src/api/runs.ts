import { z } from 'zod';
import { limits } from '../limits.ts';
import { Problem } from '../problem.ts';
import { Location } from './documents.ts';
import { Degradation, label, Question } from './fields.ts';
import { Grade } from './grades.ts';
import { DEFAULTS } from './releases.ts';
import { CollectionChoice, Filter } from './search.ts';

export const Turn = z.object({ role: z.enum(['user', 'assistant']), content: z.string() });
export type Turn = z.infer<typeof Turn>;

export const AskRequest = z
  .strictObject({
    question: Question,
    collections: CollectionChoice.optional().describe('Those that the router may choose from.'),
    filter: Filter.optional(),
    thread_id: label(200).optional().describe('Continues that thread, or starts it.'),
    history: z
      .array(Turn)
      .max(limits.historyTurns)
      .optional()
      .describe("Takes the place of the thread's turns."),
    stream: z.boolean().optional(),
    background: z.boolean().optional(),
  })
  .meta({ id: 'AskRequest' });
export type AskRequest = z.infer<typeof AskRequest>;

export const Citation = z
  .object({
    n: z.int(),
    kind: z
      .enum(['document', 'web'])
      .describe(
        'A web page has its address as `document_id` and `url`, an empty `collection` and version 0.',
      ),
    collection: z.string(),
    document_id: z.string(),
    version: z.int(),
    title: z.string(),
    modified_at: z.string(),
    url: z.string().nullable(),
    quote: z.string().describe("The document's text from location.start to location.end."),
    location: Location,
  })
  .meta({ id: 'Citation' });
export type Citation = z.infer<typeof Citation>;

export const Usage = z.object({ model_calls: z.int(), input_tokens: z.int(), output_tokens: z.int() });
export type Usage = z.infer<typeof Usage>;

export function noUsage(): Usage {
  return { model_calls: 0, input_tokens: 0, output_tokens: 0 };
}

export function addUsage(total: Usage, more: Usage): void {
  total.model_calls += more.model_calls;
  total.input_tokens += more.input_tokens;
  total.output_tokens += more.output_tokens;
}

export const RunStatus = z.enum([
  'running',
  'answered',
  'abstained',
  'direct',
  'completed',
  'interrupted',
  'cancelled',
  'failed',
]);
export type RunStatus = z.infer<typeof RunStatus>;

export const Route = z.object({
  collections: z.array(z.string()).describe('Those fully searched, best first.'),
  reason: z.string(),
});
export type Route = z.infer<typeof Route>;

export const Pending = z
  .object({
    id: z.string(),
    tool: z.string(),
    input: z.unknown().describe('Exactly what would be sent. Null once a document behind it is withdrawn.'),
    destination: z.string().describe('Where it would go.'),
    outcome_unknown: z.boolean().describe('It was sent before, and may have been carried out.'),
    detail: z.string(),
  })
  .meta({ id: 'Pending' });
export type Pending = z.infer<typeof Pending>;

export const Decision = z.enum(['approve', 'edit', 'reject']);
export type Decision = z.infer<typeof Decision>;

export const ResumeRequest = AskRequest.pick({ stream: true, background: true })
  .extend({
    pending_id: label(200),
    decision: Decision,
    input: z.unknown().optional().describe('With `edit`: what to send instead.'),
  })
  .refine(({ decision, input }) => (decision === 'edit') === (input != null), {
    path: ['input'],
    error: 'must be given with the decision "edit", and only with it',
  })
  .meta({ id: 'ResumeRequest' });
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const UsedModel = z.object({ role: z.enum(['chat', 'embedding']), name: z.string() });
export type UsedModel = z.infer<typeof UsedModel>;

export const Run = z
  .object({
    run_id: z.string(),
    thread_id: z.string(),
    trace_id: z.string(),
    agent: z.string(),
    created_at: z.string(),
    status: RunStatus,
    question: z.string(),
    answer: z.string(),
    citations: z.array(Citation),
    route: Route,
    queries: z.array(z.string()).describe('Each query tried, in order.'),
    grade: Grade.nullable(),
    output: z.unknown().describe("An agent's result, or null."),
    usage: Usage,
    release_id: z.string().default(DEFAULTS).describe('The release that was live when it started.'),
    models: z.array(UsedModel).default([]),
    degraded: z.array(Degradation),
    pending: Pending.nullable(),
    error: Problem.nullable(),
  })
  .meta({ id: 'Run' });
export type Run = z.infer<typeof Run>;

export const StepEvent = z.object({ node: z.string(), detail: z.string() });
export type StepEvent = z.infer<typeof StepEvent>;

export const TextEvent = z.object({
  text: z.string(),
  citations: z.array(Citation).describe('Those that this text is the first to cite.'),
});
export type TextEvent = z.infer<typeof TextEvent>;

export const RunEvent = z.discriminatedUnion('event', [
  z.object({ id: z.int(), event: z.literal('step'), data: StepEvent }),
  z.object({ id: z.int(), event: z.literal('text'), data: TextEvent }),
  z.object({ id: z.int(), event: z.literal('run'), data: Run }),
]);
export type RunEvent = z.infer<typeof RunEvent>;
