import { ShirabeError } from '@shirabe/contracts';
import type { Reader } from './document.ts';
import { documentFormats, formatByExtension, kindOf, type Format } from './kinds.ts';

// Readers load on first use, so that a program which only asks what is supported loads no parser.
const readers: Record<Format, () => Promise<{ read: Reader }>> = {
  markdown: () => import('./readers/markdown.ts'),
  pdf: () => import('./readers/pdf/pdf.ts'),
  docx: () => import('./readers/office/docx.ts'),
  doc: () => import('./readers/office/doc.ts'),
  pptx: () => import('./readers/office/pptx.ts'),
  xlsx: () => import('./readers/office/xlsx.ts'),
  csv: () => import('./readers/csv.ts'),
  html: () => import('./readers/html.ts'),
  rst: () => import('./readers/rst.ts'),
  notebook: () => import('./readers/notebook.ts'),
  json: () => import('./readers/json.ts'),
  yaml: () => import('./readers/yaml.ts'),
  mail: () => import('./readers/mail.ts'),
  text: () => import('./readers/text.ts'),
  code: () => import('./readers/code.ts'),
};

export async function readerFor(fileName: string | null): Promise<Reader> {
  if (fileName === null) return (await import('./readers/loose-markdown.ts')).read;
  const extension = kindOf(fileName) || '.txt';
  const format = formatByExtension.get(extension);
  const { read } = format ? await readers[format]() : {};
  if (read) return (bytes, options) => read(bytes, { ...options, extension });
  throw new ShirabeError(
    'unsupported_format',
    `"${fileName}" is in a format that Shirabe doesn't read. Convert it to one of ${Object.values(documentFormats).flat().join(', ')}, or send its text as a JSON document, such as a line of {id, title, text} in a .jsonl file.`,
  );
}
