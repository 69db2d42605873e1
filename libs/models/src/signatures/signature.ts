import type { z } from 'zod';

/** What an agent does, as data. Its prompt is built from this alone, so it can be tuned without touching code. */
export interface Signature<Input, Output> {
  /** The key of its overrides in `tuning.prompts`, and the name of its JSON schema. */
  name: string;
  description: string;
  instructions: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  examples: { input: Input; output: Output }[];
  /** Input fields that describe the caller's surroundings. They are shown once, and no learned example holds them. */
  context?: string[];
  /** Replaces the configured model, on the same server. */
  model?: string;
  /** Has the model reason before its output. The reasoning is never returned. */
  reasoning?: boolean;
}

export function signature<Input, Output>(
  definition: Omit<Signature<Input, Output>, 'examples'> &
    Partial<Pick<Signature<NoInfer<Input>, NoInfer<Output>>, 'examples'>>,
): Signature<Input, Output> {
  return { ...definition, examples: definition.examples ?? [] };
}
