import { z } from 'zod';

export const LearningSettings = z.strictObject({
  /** Lets a release go live as soon as it passes the gate. */
  activate: z.boolean().default(false),
  /** The most chat calls of one optimisation. */
  model_calls: z.int().min(0).max(100_000).default(300),
  /** The most of all the feedback that may come from one caller who is not an admin. */
  caller_share: z.number().gt(0).max(1).default(0.25),
  schedule: z
    .strictObject({
      /** Null turns the schedule off. */
      every_hours: z.number().positive().max(8760).nullable().default(24),
      new_feedback: z.int().min(1).default(100),
    })
    .prefault({}),
});
export type LearningSettings = z.infer<typeof LearningSettings>;
