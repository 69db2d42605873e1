import { z } from 'zod';
import { AskRequest, Run } from './runs.ts';

export const AgentRunRequest = AskRequest.pick({
  collections: true,
  filter: true,
  thread_id: true,
  stream: true,
  background: true,
})
  .extend({ input: z.unknown().describe("As the agent's input_schema says.") })
  .meta({ id: 'AgentRunRequest' });
export type AgentRunRequest = z.infer<typeof AgentRunRequest>;

export const Agent = z
  .object({
    name: z.string(),
    description: z.string(),
    needs_chat_model: z.boolean(),
    available: z.boolean().default(true).describe('False if it needs a chat model and there is none.'),
    input_schema: z.record(z.string(), z.unknown()).describe('JSON Schema.'),
  })
  .meta({ id: 'Agent' });
export type Agent = z.infer<typeof Agent>;

/** What a member gave back, in the `output.results` of the run that it worked in. */
export const MemberResult = Run.pick({ agent: true, answer: true, citations: true, output: true }).extend({
  step: z.int(),
  input: z.unknown(),
});
export type MemberResult = z.infer<typeof MemberResult>;
