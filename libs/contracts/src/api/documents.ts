import { z } from 'zod';
import { limits } from '../limits.ts';
import { Groups, label, Metadata, Time } from './fields.ts';

export const DocumentId = label(limits.documentIdCharacters).refine(
  (id) => id !== '.' && id !== '..',
  'must not be "." or "..", which no URL can name',
);

const details = {
  title: z.string().max(2000).nullish(),
  url: z.string().max(4000).nullish(),
  modified_at: Time.nullish(),
  metadata: Metadata.nullish(),
  groups: Groups.optional().describe('Who may read it. Left out means unchanged; empty means everyone.'),
};

export const DocumentPatch = z.strictObject(details).meta({ id: 'DocumentPatch' });
export type DocumentPatch = z.infer<typeof DocumentPatch>;

/** What a sender says about a document, apart from its content. */
export const DocumentFields = z.strictObject({
  id: DocumentId,
  ...details,
  source: label(1000).optional().describe('The folder or repository that it came from.'),
});
export type DocumentFields = z.infer<typeof DocumentFields>;

const DocumentWithText = DocumentFields.extend({ text: z.string() });

/** Exports carry fields of their own, which become metadata. A misspelt `groups` would leave a document open to all. */
export const NewDocument = DocumentWithText.loose()
  .refine(
    (document) => Object.keys(document).every((key) => key === 'groups' || !/^groups?$/i.test(key)),
    'the field that restricts a document is spelt "groups"',
  )
  .transform((document): z.input<typeof DocumentWithText> => {
    const { known = [], extra } = Object.groupBy(Object.entries(document), ([key]) =>
      Object.hasOwn(DocumentWithText.shape, key) ? 'known' : 'extra',
    );
    const metadata = extra ? { ...Object.fromEntries(extra), ...document.metadata } : document.metadata;
    return { ...Object.fromEntries(known), id: document.id, text: document.text, metadata };
  })
  .pipe(DocumentWithText)
  .describe('Any other field is kept in its metadata.');
export type NewDocument = z.infer<typeof NewDocument>;

export const NewDocuments = z.strictObject({
  documents: z
    .array(NewDocument)
    .min(1, 'must hold at least one document')
    .max(
      limits.documentsPerUpload,
      `must hold at most ${limits.documentsPerUpload}; send the rest separately`,
    ),
});

export const FileFields = DocumentFields.extend({
  encoding: label(40).optional().describe('For a text file that is not UTF-8, such as shift_jis.'),
});
export type FileFields = z.infer<typeof FileFields>;

/** A document on its way from the gateway to a RAG service. With no file name, its bytes are a JSON document's text. */
export interface UploadedDocument extends FileFields {
  file_name: string | null;
}

export const DocumentSummary = z
  .object({
    id: z.string(),
    title: z.string(),
    version: z.int(),
    source: z.string().nullable(),
    url: z.string().nullable(),
    modified_at: z.string(),
    metadata: z.record(z.string(), z.unknown()),
    groups: z.array(z.string()),
  })
  .meta({ id: 'DocumentSummary' });
export type DocumentSummary = z.infer<typeof DocumentSummary>;

export const Document = DocumentSummary.extend({
  text: z.string().describe('As extracted. Every location counts into it.'),
}).meta({ id: 'Document' });
export type Document = z.infer<typeof Document>;

const Range = z
  .object({
    first: z.int().describe('Counted from 1.'),
    last: z.int(),
    numbers: z
      .array(z.int())
      .optional()
      .describe(
        "Kept with a passage whose numbers don't run on one by one. Hits and citations leave it out.",
      ),
  })
  .meta({ id: 'Range' });
export type Range = z.infer<typeof Range>;

export const Location = z
  .object({
    start: z.int().describe("An offset into the document's text, in UTF-16 code units."),
    end: z.int(),
    heading: z.string().nullable().describe('The headings above it, joined by " > ".'),
    page: z.int().nullable(),
    slide: z.int().optional(),
    sheet: z.string().optional(),
    rows: Range.optional().describe('As a spreadsheet numbers them.'),
    lines: Range.optional().describe('In the original file.'),
  })
  .meta({ id: 'Location' });
export type Location = z.infer<typeof Location>;

/** Where a location stands in its file, such as "sheet Parts, rows 4–6". Empty if that is not known. */
export function placeName({ page, slide, sheet, rows, lines }: Location): string {
  const range = (unit: string, { first, last }: Range): string =>
    first === last ? `${unit} ${first}` : `${unit}s ${first}–${last}`;
  return [
    page && `page ${page}`,
    slide && `slide ${slide}`,
    sheet && `sheet ${sheet}`,
    rows ? range('row', rows) : lines && range('line', lines),
  ]
    .filter(Boolean)
    .join(', ');
}

/** The title, then the headings above a location. A title that is also the first heading stands once. */
export function headingTrail(title: string, { heading }: Location): string[] {
  return [...new Set([title, ...(heading?.split(' > ') ?? [])])];
}
