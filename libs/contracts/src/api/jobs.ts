import { z } from 'zod';
import { Problem } from '../problem.ts';
import { CollectionName, PageQuery } from './fields.ts';

export const JobStatus = z.enum(['queued', 'running', 'done', 'failed', 'cancelled']);
export type JobStatus = z.infer<typeof JobStatus>;

export const JobFailure = z.object({ id: z.string(), code: z.string(), detail: z.string() });
export type JobFailure = z.infer<typeof JobFailure>;

export const Job = z
  .object({
    id: z.string(),
    kind: z.string(),
    collection: z.string().nullable(),
    status: JobStatus,
    total: z.int(),
    completed: z.int().describe('Documents handled without failure, the unchanged ones included.'),
    unchanged: z.int().describe('Documents that were already there, or that a later write overtook.'),
    failures: z.array(JobFailure),
    warnings: z
      .array(JobFailure)
      .default([])
      .describe('What was left out of documents that were added, such as pages with no text.'),
    error: Problem.nullable().describe('Why the job as a whole failed, or why it is held up.'),
    created_at: z.string(),
    finished_at: z.string().nullable(),
  })
  .meta({ id: 'Job' });
export type Job = z.infer<typeof Job>;

export const JobQuery = PageQuery.extend({
  status: JobStatus.optional(),
  collection: CollectionName.optional(),
});
export type JobQuery = z.infer<typeof JobQuery>;

export const JobAccepted = z.object({ job_id: z.string() }).meta({ id: 'JobAccepted' });
export type JobAccepted = z.infer<typeof JobAccepted>;
