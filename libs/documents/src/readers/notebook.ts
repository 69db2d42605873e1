import { stripVTControlCharacters } from 'node:util';
import { describeIssues, messageOf, ShirabeError } from '@shirabe/contracts';
import { cellsOf } from '@shirabe/language';
import { z } from 'zod';
import { type Block, buildDocument, headlineOf } from '../blocks.ts';
import { withoutDataUrls } from '../data-urls.ts';
import { decodeText, normalizeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { htmlBlocks } from '../html/blocks.ts';
import { outlineOf } from '../outline.ts';

const Text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]).optional();

const Output = z.object({
  text: Text,
  ename: Text,
  evalue: Text,
  data: z
    .looseObject({ 'text/latex': Text, 'text/plain': Text, 'text/markdown': Text, 'text/html': Text })
    .optional(),
});

/** `input`, `level` and `worksheets` are those of version 3. */
const Cell = z.object({
  cell_type: z.string(),
  source: Text,
  input: Text,
  level: z.int().optional(),
  outputs: z.array(Output).default([]),
});

const Notebook = z.object({
  cells: z.array(Cell).optional(),
  worksheets: z.array(z.object({ cells: z.array(Cell) })).optional(),
  metadata: z.object({ language_info: z.object({ name: z.string() }).optional() }).catch({}),
  nbformat: z.int(),
});

/** What Python prints for a picture or a widget. */
const PLACEHOLDER = /^\[?<[^\n]*>\]?\s*$/;

function markdownBlocks(source: string): Block[] {
  const text = withoutDataUrls(normalizeText(source));
  const { headings, fences, tables } = outlineOf(text, { html: true });
  const found = [
    ...headings.map(({ start, end, level, text: words }) => ({
      start,
      end,
      block: { kind: 'heading', level, text: words } as const,
    })),
    ...fences.map(({ start, end }) => {
      const code = text
        .slice(start, end)
        .replace(/^.*\n?/, '')
        .replace(/(?:^|\n)[ \t>]*[`~]{3,}\s*$/, '');
      return { start, end, block: { kind: 'code', text: code } as const };
    }),
    ...tables.map(({ start, end }) => {
      const [header = [], , ...rows] = text
        .slice(start, end)
        .trim()
        .split('\n')
        .map((row) => cellsOf(row.trim()));
      return { start, end, block: { kind: 'table', header, rows } as const };
    }),
  ].sort((a, b) => a.start - b.start);
  return [
    ...found.flatMap(({ start, block }, at): Block[] => [
      { kind: 'paragraph', text: text.slice(found[at - 1]?.end ?? 0, start) },
      block,
    ]),
    { kind: 'paragraph', text: text.slice(found.at(-1)?.end ?? 0) },
  ];
}

function outputBlocks({ text, ename, evalue, data = {} }: z.infer<typeof Output>): Block[] {
  const { 'text/plain': plain = text ?? '', 'text/markdown': markdown, 'text/html': html } = data;
  if (markdown) return markdownBlocks(markdown);
  // The plain form of a data frame leaves columns out.
  if (html && (html.includes('<table') || !plain || PLACEHOLDER.test(plain))) return htmlBlocks(html);
  const standsIn = Object.keys(data).some((type) => type !== 'text/plain') || plain.includes(' at 0x');
  if (standsIn && (!plain || PLACEHOLDER.test(plain)))
    return [{ kind: 'paragraph', text: data['text/latex'] ?? '' }];
  // A progress bar draws itself over and over on one line.
  const lines = (ename ? `${ename}: ${evalue ?? ''}` : plain)
    .split(/\r?\n/)
    .map((line) => line.slice(line.trimEnd().lastIndexOf('\r') + 1));
  return [{ kind: 'code', text: withoutDataUrls(stripVTControlCharacters(lines.join('\n'))) }];
}

function parseNotebook(text: string): z.infer<typeof Notebook> {
  try {
    return Notebook.parse(JSON.parse(text));
  } catch (cause) {
    const problem = cause instanceof z.ZodError ? describeIssues(cause.issues) : messageOf(cause);
    throw new ShirabeError(
      'unreadable_document',
      `The file is corrupt or not a Jupyter notebook (${problem}). Open it in Jupyter and save it again.`,
      { cause },
    );
  }
}

export const read: Reader = (bytes, { encoding }) => {
  const text = decodeText(bytes, encoding);
  if (!text.trim()) return buildDocument([]);
  const { cells, worksheets = [], metadata } = parseNotebook(text);
  const blocks = (cells ?? worksheets.flatMap((sheet) => sheet.cells)).flatMap(
    ({ cell_type, input = '', source = input, level = 1, outputs }): Block[] => {
      if (cell_type === 'heading') return [{ kind: 'heading', level, text: source }];
      if (cell_type !== 'code') return markdownBlocks(source);
      const code = withoutDataUrls(source);
      return [
        { kind: 'code', text: code, language: metadata.language_info?.name },
        ...outputs.flatMap(outputBlocks),
      ];
    },
  );
  return buildDocument(blocks, { title: headlineOf(blocks) });
};
