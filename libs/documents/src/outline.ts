import { plainText, type Span } from '@shirabe/language';
import MarkdownIt from 'markdown-it';
import { clip } from './cut.ts';
import { type Fence, LONGEST_HEADING, type Section, type Table } from './document.ts';
import { lineAt, lineStarts } from './lines.ts';

export interface Heading extends Span {
  level: number;
  /** Empty for a mark that only ends the section before it. */
  text: string;
}

export interface Outline {
  headings: Heading[];
  fences: Fence[];
  tables: Table[];
}

/** Every passage inside a fence repeats it. */
const LONGEST_FENCE_MARK = 20;

function blockParser(html: boolean): InstanceType<typeof MarkdownIt> {
  return new MarkdownIt({ html }).disable(['inline', 'text_join', 'reference']);
}

const withHtml = blockParser(true);
const withoutHtml = blockParser(false);

/** Finds the headings, code fences and tables of Markdown. With `html`, none is found inside a block of HTML. */
export function outlineOf(text: string, { html }: { html: boolean }): Outline {
  const starts = lineStarts(text);
  const tokens = (html ? withHtml : withoutHtml).parse(text, {});
  const outline: Outline = { headings: [], fences: [], tables: [] };
  tokens.forEach(({ type, map, level: nesting, tag, markup }, index) => {
    if (!map) return;
    const span = { start: starts[map[0]] ?? text.length, end: starts[map[1]] ?? text.length };
    if (type === 'fence') outline.fences.push({ ...span, mark: markup.slice(0, LONGEST_FENCE_MARK) });
    const bodyStart = Math.min(span.end, starts[map[0] + 2] ?? text.length);
    // One in a quotation has marks before each row.
    if (type === 'table_open' && !/^\s*>/.test(text.slice(span.start, bodyStart)))
      outline.tables.push({ ...span, bodyStart });
    if (type !== 'heading_open' || nesting > 0) return;
    // With its mark back on, "1. Install" is not taken for a list item.
    const words = plainText(`# ${tokens[index + 1]?.content ?? ''}`).replace(/\s+/g, ' ');
    if (words)
      outline.headings.push({ ...span, level: Number(tag.slice(1)), text: clip(words, LONGEST_HEADING) });
  });
  return outline;
}

export function sectionsOf(
  text: string,
  { headings, fences = [], tables = [] }: Pick<Outline, 'headings'> & Partial<Outline>,
): Section[] {
  const firstHeading = headings[0]?.start ?? text.length;
  const sections: Section[] = [];
  if (firstHeading > 0) {
    sections.push({
      start: 0,
      bodyStart: 0,
      end: firstHeading,
      headings: [],
      place: {},
      fences: [],
      tables: [],
    });
  }
  let path: Heading[] = [];
  headings.forEach((heading, index) => {
    path = [...path.filter(({ level }) => level < heading.level), heading];
    sections.push({
      start: heading.start,
      bodyStart: heading.end,
      end: headings[index + 1]?.start ?? text.length,
      headings: path.map((above) => above.text).filter(Boolean),
      place: {},
      fences: [],
      tables: [],
    });
  });
  const starts = sections.map(({ start }) => start);
  for (const fence of fences) sections[lineAt(starts, fence.start)]?.fences.push(fence);
  for (const table of tables) sections[lineAt(starts, table.start)]?.tables.push(table);
  return sections;
}
