import { z } from 'zod';
import { ExplainRequest, Explanation } from '../api/explain.ts';
import { Filter } from '../api/search.ts';
import { message } from './message.ts';

export const explainMessages = { explain: message(ExplainRequest, Explanation) };

const DocumentName = z.object({ collection: z.string(), document_id: z.string() });

/** How far a document has come towards being searched, as far as the caller may know. */
export const Standing = z.object({
  /** Its current version. */
  indexed: z
    .object({
      /** Those that hold the phrase, or all if none was given. */
      passage_ids: z.array(z.int()),
      language: z.enum(['en', 'ja']).optional(),
      passes_filter: z.boolean(),
      /** What its reader had to leave out. */
      warnings: z.array(z.string()),
    })
    .nullable(),
  /** A write that has not become current. */
  unfinished: z
    .object({
      job_id: z.string(),
      is_pending: z.boolean(),
      failure: z.object({ code: z.string(), detail: z.string() }).nullable(),
    })
    .nullable(),
});
export type Standing = z.infer<typeof Standing>;

export const ragExplainMessages = {
  /** The documents that may go by a name, those whose first write is pending or has failed included. */
  findDocuments: message(z.object({ name: z.string() }), z.array(DocumentName)),
  standing: message(
    DocumentName.extend({ phrase: z.string().optional(), filter: Filter.optional() }),
    Standing,
  ),
};
