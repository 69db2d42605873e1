import { languageByExtension, namedFiles } from './code/languages.ts';

// What a file's name says of its format. The console uses this too, so it imports no reader and nothing of Node's.

export const documentFormats = {
  markdown: ['.md', '.markdown', '.mdx'],
  pdf: ['.pdf'],
  docx: ['.docx', '.docm'],
  doc: ['.doc'],
  pptx: ['.pptx', '.pptm'],
  xlsx: ['.xlsx', '.xlsm'],
  csv: ['.csv', '.tsv'],
  html: ['.html', '.htm', '.xhtml'],
  rst: ['.rst'],
  notebook: ['.ipynb'],
  json: ['.json', '.jsonc'],
  yaml: ['.yaml', '.yml'],
  mail: ['.eml'],
  text: ['.txt', '.text', '.log', '.adoc'],
};
export type Format = keyof typeof documentFormats | 'code';

export const formatByExtension: ReadonlyMap<string, Format> = new Map(
  Object.entries({ ...documentFormats, code: [...languageByExtension.keys()] }).flatMap(
    ([format, extensions]) => extensions.map((one) => [one, format as Format] as const),
  ),
);

/** In lower case, with the dot. A file with no extension is read too, as plain text. */
export const supportedExtensions: readonly string[] = [...formatByExtension.keys()];

/** The extension, or that of the kind which the name tells; empty if there is neither. */
export function kindOf(fileName: string): string {
  const name = fileName.split(/[/\\]/).findLast(Boolean) ?? '';
  const dot = name.lastIndexOf('.');
  const extension = dot > 0 ? name.slice(dot).toLowerCase() : '';
  if (formatByExtension.has(extension)) return extension;
  return namedFiles.find(([pattern]) => pattern.test(name))?.[1] ?? extension;
}

export function isSupported(fileName: string): boolean {
  return formatByExtension.has(kindOf(fileName) || '.txt');
}

/** Whether its extension or its name, such as Makefile, tells a file's format. One with neither may be anything. */
export function hasKnownFormat(fileName: string): boolean {
  return formatByExtension.has(kindOf(fileName));
}
