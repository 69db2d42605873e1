import { posix } from 'node:path';
import { ShirabeError } from '@shirabe/contracts';
import { languageByExtension, namedFiles } from './code/languages.ts';
import type { Reader } from './document.ts';

// Readers load on first use, so that a program which only asks what is supported loads no parser.
type ReaderModule = () => Promise<{ read: Reader }>;

const documents: [string, ReaderModule][] = [
  ['.md .markdown .mdx', () => import('./readers/markdown.ts')],
  ['.pdf', () => import('./readers/pdf/pdf.ts')],
  ['.docx .docm', () => import('./readers/office/docx.ts')],
  ['.doc', () => import('./readers/office/doc.ts')],
  ['.pptx .pptm', () => import('./readers/office/pptx.ts')],
  ['.xlsx .xlsm', () => import('./readers/office/xlsx.ts')],
  ['.csv .tsv', () => import('./readers/csv.ts')],
  ['.html .htm .xhtml', () => import('./readers/html.ts')],
  ['.rst', () => import('./readers/rst.ts')],
  ['.ipynb', () => import('./readers/notebook.ts')],
  ['.json .jsonc', () => import('./readers/json.ts')],
  ['.yaml .yml', () => import('./readers/yaml.ts')],
  ['.eml', () => import('./readers/mail.ts')],
  ['.txt .text .log .adoc', () => import('./readers/text.ts')],
];
const code: ReaderModule = () => import('./readers/code.ts');

const byExtension = new Map([
  ...documents.flatMap(([extensions, load]) => extensions.split(' ').map((one) => [one, load] as const)),
  ...[...languageByExtension.keys()].map((one) => [one, code] as const),
]);

/** In lower case, with the dot. A file with no extension is read too, as plain text. */
export const supportedExtensions: readonly string[] = [...byExtension.keys()];

/** The extension, or that of the kind which the name tells; empty if there is neither. */
function kindOf(fileName: string): string {
  const name = posix.basename(fileName.replaceAll('\\', '/'));
  const extension = posix.extname(name).toLowerCase();
  if (byExtension.has(extension)) return extension;
  return namedFiles.find(([pattern]) => pattern.test(name))?.[1] ?? extension;
}

export function isSupported(fileName: string): boolean {
  return byExtension.has(kindOf(fileName) || '.txt');
}

/** Whether its extension or its name, such as Makefile, tells a file's format. One with neither may be anything. */
export function hasKnownFormat(fileName: string): boolean {
  return byExtension.has(kindOf(fileName));
}

export async function readerFor(fileName: string | null): Promise<Reader> {
  if (fileName === null) return (await import('./readers/loose-markdown.ts')).read;
  const extension = kindOf(fileName) || '.txt';
  const { read } = (await byExtension.get(extension)?.()) ?? {};
  if (read) return (bytes, options) => read(bytes, { ...options, extension });
  throw new ShirabeError(
    'unsupported_format',
    `"${fileName}" is in a format that Shirabe doesn't read. Convert it to one of ${documents.flatMap(([extensions]) => extensions.split(' ')).join(', ')}, or send its text as a JSON document, such as a line of {id, title, text} in a .jsonl file.`,
  );
}
