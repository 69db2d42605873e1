import type { z } from 'zod';

/** Something that acts, or sends text outside the deployment. */
export interface Tool<Input = unknown, Output = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** Where the input goes, as it may be shown to whoever approves it. */
  destination: string;
  /** All that says where it goes. It may hold a secret, so it is never shown or stored. */
  address: string;
  /** The operator approved it in advance. */
  approved: boolean;
  /** Sending it twice does no harm, as with a search. */
  repeatable: boolean;
  /** `id` is the same for every attempt at one action. The output is JSON. */
  run(input: Input, action: { id: string; signal: AbortSignal }): Promise<Output>;
}

/** The input was sent and no reply came, so it may or may not have been acted on. */
export class OutcomeUnknown extends Error {}
