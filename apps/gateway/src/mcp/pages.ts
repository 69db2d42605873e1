import { CollectionName, DocumentId, ShirabeError, type Document } from '@shirabe/contracts';
import { z } from 'zod';

export const PageRequest = z.strictObject({
  collection: CollectionName,
  document_id: DocumentId,
  offset: z
    .int()
    .min(0)
    .default(0)
    .describe("Where to start: the last page's next_offset, or the location.start of a hit or citation."),
  length: z.int().min(100).max(50_000).default(12_000).describe('How many characters, at most.'),
});
export type PageRequest = z.infer<typeof PageRequest>;

export const DocumentPage = z.object({
  title: z.string(),
  version: z.int().describe('If it changes between pages, the document was replaced.'),
  url: z.string().nullable(),
  modified_at: z.string(),
  text: z.string(),
  total_length: z.int(),
  next_offset: z.int().nullable().describe('Null on the last page.'),
});
export type DocumentPage = z.infer<typeof DocumentPage>;

export function pageOfText(document: Document, { offset, length }: PageRequest): DocumentPage {
  const { title, version, url, modified_at, text } = document;
  if (offset > text.length)
    throw new ShirabeError('invalid_request', `offset: the document ends at ${text.length}`);
  // Never between the halves of one character.
  const boundary = (at: number) => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);
  const end = boundary(offset + length);
  return {
    title,
    version,
    url,
    modified_at,
    text: text.slice(boundary(offset), end),
    total_length: text.length,
    next_offset: end < text.length ? end : null,
  };
}
