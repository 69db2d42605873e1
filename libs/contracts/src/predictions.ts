import { z } from 'zod';
import type { ReleaseChange } from './api/releases.ts';

const JsonSchema = z.record(z.string(), z.unknown());

/** A signature as data, with the config file's overrides, so that another service can build the same prompt. */
export const SignatureData = z.object({
  name: z.string(),
  description: z.string(),
  instructions: z.string(),
  input: JsonSchema,
  output: JsonSchema,
  examples: z.array(z.object({ input: z.unknown(), output: z.unknown() })),
  context: z.array(z.string()).optional(),
  model: z.string().optional(),
  reasoning: z.boolean().optional(),
});
export type SignatureData = z.infer<typeof SignatureData>;

/** One call of the chat model in a run. Its input lacks the signature's `context`. */
export const Prediction = z.object({
  signature: SignatureData,
  input: z.record(z.string(), z.unknown()),
  output: z.unknown(),
});
export type Prediction = z.infer<typeof Prediction>;

/** A change of the live release that applies to the caller. Only instructions and examples mean anything to a prompt. */
export type LearnedPrompt = Pick<ReleaseChange, 'change' | 'subject'>;
