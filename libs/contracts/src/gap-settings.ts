import { z } from 'zod';

export const gapSettings = {
  gaps: z
    .strictObject({
      min_askers: z
        .int()
        .min(1)
        .default(3)
        .describe("How many other callers must have used a word before a gap's topic shows it."),
    })
    .prefault({})
    .describe('What the list of knowledge gaps shows of private questions.'),
};
