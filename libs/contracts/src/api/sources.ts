import { z } from 'zod';
import { label } from './fields.ts';

export const SourceOrigin = z
  .strictObject({
    ref: label(4000).describe('Where its documents come from: a path or an address.'),
    moved: z
      .boolean()
      .optional()
      .describe('Confirms that the source now has this ref instead of its old one.'),
  })
  .meta({ id: 'SourceOrigin' });
export type SourceOrigin = z.infer<typeof SourceOrigin>;

export const SourceSummary = z
  .object({
    name: z.string(),
    ref: z.string(),
    last_success_at: z.string().nullable().describe('When it last handed over its documents.'),
    last_error: z.string().nullable(),
  })
  .meta({ id: 'SourceSummary' });
export type SourceSummary = z.infer<typeof SourceSummary>;
