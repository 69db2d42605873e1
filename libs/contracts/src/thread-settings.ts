import { z } from 'zod';

const days = z.number().positive().max(36_500);

export const threadSettings = {
  retention: z
    .strictObject({
      checkpoint_days: days
        .nullable()
        .default(30)
        .describe(
          'How long after its end a run can be inspected and forked. Null keeps checkpoints for ever.',
        ),
      thread_days: days
        .nullable()
        .default(null)
        .describe('A thread that is idle for this long is deleted, with its runs.'),
    })
    .prefault({})
    .describe('How long conversations are kept.'),
};
