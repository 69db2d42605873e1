import { z } from 'zod';
import { limits } from '../limits.ts';
import { DocumentId } from './documents.ts';
import { label, Time } from './fields.ts';
import { JobFailure } from './jobs.ts';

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

const SyncStatus = z.enum(['syncing', 'ok', 'partial', 'failed']);

export const SourceSummary = z
  .object({
    name: z.string(),
    ref: z.string(),
    status: z
      .enum(['added', ...SyncStatus.options, 'stopped'])
      .default('added')
      .describe('`added` was never synced, `partial` had files that failed, and `stopped` is past due_at.'),
    last_success_at: z
      .string()
      .nullable()
      .describe('When a sync last ran to its end. For a source that was only added, its last upload.'),
    last_error: z.string().nullable().describe('What went wrong in the last sync, or that none came.'),
    due_at: z.string().nullable().default(null).describe('When it must next be heard from.'),
  })
  .meta({ id: 'SourceSummary' });
export type SourceSummary = z.infer<typeof SourceSummary>;

export const SyncReport = z
  .strictObject({
    status: SyncStatus,
    error: z.string().max(2000).optional(),
    due_in: z
      .int()
      .min(1)
      .max(10 ** 9)
      .describe('Seconds. With no further report by then, the source counts as stopped.'),
  })
  .meta({ id: 'SyncReport' });
export type SyncReport = z.infer<typeof SyncReport>;

export const SourceDocument = z
  .object({
    id: z.string(),
    state: z.enum(['current', 'pending', 'failed', 'unfinished']),
    digest: z.string().nullable().describe('SHA-256 of the bytes, in hex. Null if it is not known.'),
    encoding: z.string().nullable(),
    url: z.string().nullable(),
    modified_at: z.string().nullable(),
    groups: z.array(z.string()),
    job_id: z.string(),
    failure: JobFailure.nullable().describe('Why a failed one could not be read.'),
  })
  .meta({ id: 'SourceDocument', description: "A source's last write of a document." });
export type SourceDocument = z.infer<typeof SourceDocument>;

export const SourceChanges = z
  .strictObject({
    deleted: z.array(DocumentId).max(limits.pageSize).default([]),
    redated: z
      .array(z.strictObject({ id: DocumentId, modified_at: Time }))
      .max(limits.pageSize)
      .default([]),
  })
  .meta({ id: 'SourceChanges', description: "Documents that are not the source's own are passed over." });
export type SourceChanges = z.infer<typeof SourceChanges>;
