import { plainText, type Span } from '@shirabe/language';
import MarkdownIt from 'markdown-it';
import { clip } from './cut.ts';
import type { Fence, Section } from './document.ts';

export interface Heading extends Span {
  level: number;
  text: string;
}

export interface Outline {
  headings: Heading[];
  fences: Fence[];
}

// Every passage below a heading or inside a fence repeats these.
export const LONGEST_HEADING = 200;
const LONGEST_FENCE_MARK = 20;

function blockParser(html: boolean): InstanceType<typeof MarkdownIt> {
  return new MarkdownIt({ html }).disable(['inline', 'text_join', 'reference']);
}

const withHtml = blockParser(true);
const withoutHtml = blockParser(false);

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** Finds the headings and code fences of Markdown. With `html`, none is found inside a block of HTML. */
export function outlineOf(text: string, { html }: { html: boolean }): Outline {
  const starts = lineStarts(text);
  const tokens = (html ? withHtml : withoutHtml).parse(text, {});
  const outline: Outline = { headings: [], fences: [] };
  tokens.forEach(({ type, map, level: nesting, tag, markup }, index) => {
    if (!map) return;
    const span = { start: starts[map[0]] ?? text.length, end: starts[map[1]] ?? text.length };
    if (type === 'fence') outline.fences.push({ ...span, mark: markup.slice(0, LONGEST_FENCE_MARK) });
    if (type !== 'heading_open' || nesting > 0) return;
    // With its mark back on, "1. Install" is not taken for a list item.
    const words = plainText(`# ${tokens[index + 1]?.content ?? ''}`).replace(/\s+/g, ' ');
    if (words)
      outline.headings.push({ ...span, level: Number(tag.slice(1)), text: clip(words, LONGEST_HEADING) });
  });
  return outline;
}

export function sectionsOf(text: string, { headings, fences }: Outline): Section[] {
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
      headings: path.map((above) => above.text),
      place: {},
      fences: [],
      tables: [],
    });
  });
  let at = 0;
  for (const fence of fences) {
    while ((sections[at]?.end ?? Infinity) <= fence.start) at++;
    sections[at]?.fences.push(fence);
  }
  return sections;
}
