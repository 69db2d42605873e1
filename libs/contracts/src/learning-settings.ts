import { z } from 'zod';

export const LearningSettings = z.strictObject({
  activate: z.boolean().default(false).describe('Lets a release go live as soon as it passes the gate.'),
  model_calls: z.int().min(0).max(100_000).default(300).describe('The most chat calls of one optimisation.'),
  caller_share: z
    .number()
    .gt(0)
    .max(1)
    .default(0.25)
    .describe(
      'The most of the ratings learned from that may come from one caller who is not an admin. Ten always count.',
    ),
  every_hours: z
    .number()
    .positive()
    .max(8760)
    .nullable()
    .default(24)
    .describe('How long new ratings wait for the optimiser to start by itself. Null turns the schedule off.'),
  new_ratings: z.int().min(1).default(100).describe('How many new ratings the schedule waits for.'),
});
export type LearningSettings = z.infer<typeof LearningSettings>;
