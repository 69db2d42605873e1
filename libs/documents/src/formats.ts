import { posix } from 'node:path';
import { ShirabeError } from '@shirabe/contracts';
import type { Reader } from './document.ts';

// Readers load on first use, so that a program which only asks what is supported loads no parser.
type ReaderModule = () => Promise<{ read: Reader }>;

const markdown: ReaderModule = () => import('./readers/markdown.ts');
const text: ReaderModule = () => import('./readers/text.ts');
const looseMarkdown: ReaderModule = () => import('./readers/loose-markdown.ts');

const byExtension = new Map([
  ['.md', markdown],
  ['.markdown', markdown],
  ['.mdx', markdown],
  ['.html', () => import('./readers/html.ts')],
  ['.txt', text],
  ['.text', text],
  ['.log', text],
  ['', text],
]);

/** In lower case, with the dot. A file with no extension is read too, as plain text. */
export const supportedExtensions: readonly string[] = [...byExtension.keys()].filter(Boolean);

function extensionOf(fileName: string): string {
  return posix.extname(fileName.replaceAll('\\', '/')).toLowerCase();
}

export function isSupported(fileName: string): boolean {
  return byExtension.has(extensionOf(fileName));
}

export async function readerFor(fileName: string | null): Promise<Reader> {
  if (fileName === null) return (await looseMarkdown()).read;
  const load = byExtension.get(extensionOf(fileName));
  if (load) return (await load()).read;
  throw new ShirabeError(
    'unsupported_format',
    `"${fileName}" is in a format that Shirabe doesn't read. Convert it to one of ${supportedExtensions.join(', ')}, or send its text as a JSON document, such as a line of {id, title, text} in a .jsonl file.`,
  );
}
