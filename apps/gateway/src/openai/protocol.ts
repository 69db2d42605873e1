import { Run } from '@shirabe/contracts';
import { z } from 'zod';

// The part of OpenAI's protocol that Shirabe reads and writes. Clients send much more, which is ignored.

const Part = z.object({ type: z.string(), text: z.string().nullish() });

const ChatMessage = z.object({
  role: z.string().describe('Only user and assistant messages are read.'),
  content: z.union([z.string(), z.array(Part)]).nullish(),
});
export type ChatMessage = z.infer<typeof ChatMessage>;

export const ChatRequest = z
  .object({
    model: z.string().max(200).describe('shirabe, or shirabe/COLLECTION.'),
    messages: z.array(ChatMessage).min(1, 'must hold a user message'),
    stream: z.boolean().nullish(),
    stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
    n: z.literal(1, 'Shirabe gives one answer. Leave it out').nullish(),
    response_format: z
      .object({ type: z.literal('text', 'Shirabe answers in text. POST /v1/ask gives JSON') })
      .nullish(),
    tool_choice: z.enum(['auto', 'none'], "Shirabe can't call a client's tools. Leave it out").nullish(),
    modalities: z.array(z.literal('text', 'Shirabe answers in text only')).nullish(),
  })
  .meta({ id: 'ChatRequest', description: 'Other parameters are accepted and ignored.' });
export type ChatRequest = z.infer<typeof ChatRequest>;

export const Model = z
  .object({
    id: z.string(),
    object: z.literal('model'),
    created: z.int(),
    owned_by: z.string(),
    description: z.string(),
  })
  .meta({ id: 'Model' });
export type Model = z.infer<typeof Model>;

export const ModelList = z.object({ object: z.literal('list'), data: z.array(Model) });
export type ModelList = z.infer<typeof ModelList>;

const Annotation = z.object({
  type: z.literal('url_citation'),
  url_citation: z.object({
    url: z.string(),
    title: z.string(),
    start_index: z.int().describe('Of a marker such as [1] in the content, in code points.'),
    end_index: z.int().describe('Just past it.'),
  }),
});
export type Annotation = z.infer<typeof Annotation>;

export const RunDetails = Run.pick({ status: true, citations: true, degraded: true, pending: true });

export const Completion = z
  .object({
    id: z.string().describe('The run_id.'),
    object: z.literal('chat.completion'),
    created: z.int(),
    model: z.string(),
    choices: z.array(
      z.object({
        index: z.int(),
        message: z.object({
          role: z.literal('assistant'),
          content: z.string(),
          refusal: z.null(),
          annotations: z.array(Annotation),
        }),
        logprobs: z.null(),
        finish_reason: z.literal('stop'),
      }),
    ),
    usage: z.object({ prompt_tokens: z.int(), completion_tokens: z.int(), total_tokens: z.int() }),
    shirabe: RunDetails.optional().describe("What OpenAI's protocol has no place for."),
  })
  .meta({ id: 'Completion' });
export type Completion = z.infer<typeof Completion>;

export function unixTime(time: string): number {
  return Math.floor(Date.parse(time) / 1000);
}
