import type { TableBlock } from '../../blocks.ts';
import {
  endsInCjk,
  isSameLine,
  joinSpans,
  least,
  isItem,
  most,
  runsOf,
  startsInCjk,
  type Row,
  type Span,
} from './spans.ts';
import type { Grid } from './tables.ts';
import type { Unwrap } from './wrapping.ts';

export interface Paragraph {
  kind: 'paragraph';
  text: string;
  lines: Row;
}

const SENTENCE_END = /[.!?:。．！？：][)"”」』）]?$/;

function linesOf(spans: readonly Span[]): Span[] {
  return runsOf(spans, (last, span) => isSameLine(last, span) && span.left >= last.left).map(joinSpans);
}

export const isSameSize = (a: Span, b: Span): boolean => Math.abs(a.size - b.size) < a.size * 0.09;
const stepBetween = (above: Span, below: Span): number => (below.baseline - above.baseline) / below.size;

/** The usual distance between the lines of a paragraph, in sizes of their type. */
function leadingOf(lines: Span[]): number {
  const steps = lines
    .flatMap((line, at) => (at > 0 ? [stepBetween(lines[at - 1] ?? line, line)] : []))
    .filter((step) => step > 0.9 && step < 2.6)
    .sort((a, b) => a - b);
  return Math.max(1.3, steps[Math.floor(steps.length / 4)] ?? 0);
}

/** A line was wrapped if the next one's first word would not have fitted on it. */
function isWrapped(line: Span, next: Span, edge: number): boolean {
  const word = startsInCjk(next.text) ? 2 : (/^\S*/.exec(next.text)?.[0].length ?? 0) + 1;
  const needed = ((next.right - next.left) / next.text.length) * word;
  const isLong = line.right - line.left > line.size * 7;
  return isLong && !isItem(next) && line.right + needed + line.size > edge;
}

/** Lines that are set close together, as paragraphs whose lines are each a list of what was wrapped. */
function splitBlock(block: Row): Row[][] {
  const edge = most(block, ({ right }) => right);
  const left = least(block, (line) => line.left);
  // In a few short lines, such as an address, the longest only seems to reach a margin.
  const isNarrow =
    edge - left < block[0].size * 20 && !block.some(({ text }) => /^\p{Ll}/u.test(text) || startsInCjk(text));
  const isCode = (line: Span): boolean => line.isFixed && !endsInCjk(line.text) && !startsInCjk(line.text);
  const wrapped = runsOf(block, (line, next) => {
    if (isNarrow || (isCode(line) && isCode(next) && !/\p{L}-$/u.test(line.text))) return false;
    const isIndented = next.left > line.left + next.size * 0.8 && line.left < left + 1 && !isItem(line);
    if (SENTENCE_END.test(line.text)) return !isIndented && isWrapped(line, next, edge);
    const isCarried = /^\p{Ll}/u.test(next.text) && line.right - left > (edge - left) * 0.7;
    const isHeading = line === block[0] && line.font !== next.font && line.right < edge - line.size * 2;
    return (
      (isCarried && line.text.length > 30 && !isItem(next)) || (!isHeading && isWrapped(line, next, edge))
    );
  });
  return runsOf(wrapped, (above, below) => {
    const isShort = above.length === 1 && below.length === 1 && above[0].font === below[0].font;
    return isShort || (isItem(above[0]) && isItem(below[0]));
  });
}

/** Whether a paragraph that reached the foot of its column goes on at the head of the next. */
function carriesOn(above: Span[][], below: Span[][]): boolean {
  const [lines, next] = [above.at(-1) ?? [], below[0]?.[0]];
  const last = lines.at(-1);
  if (!last || !next || !isSameSize(last, next) || SENTENCE_END.test(last.text)) return false;
  const isNextColumn = next.baseline < last.baseline && next.left > last.right;
  const isNextTier = startsInCjk(next.text) && next.left > last.right;
  const edge = most(lines, ({ right }) => right);
  return (isNextColumn || isNextTier) && lines.length > 1 && isWrapped(last, next, edge);
}

function proseOf(spans: Span[], unwrap: Unwrap): Paragraph[] {
  const lines = linesOf(spans);
  const leading = leadingOf(lines);
  const blocks = runsOf(lines, (above, below) => {
    const step = stepBetween(above, below);
    const overlaps = below.left < above.right && below.right > above.left;
    return isSameSize(above, below) && overlaps && step > 0 && step < leading * 1.22;
  });
  return runsOf(blocks.flatMap(splitBlock), carriesOn).map((parts) => {
    const joined: string[][] = [];
    for (const part of parts)
      part.forEach((line, at) => {
        const texts = line.map(({ text }) => text);
        joined.push(at === 0 ? (joined.pop() ?? []).concat(texts) : texts);
      });
    return {
      kind: 'paragraph',
      text: joined.map(unwrap).join('\n'),
      lines: parts.flat(2) as Paragraph['lines'],
    };
  });
}

function tableOf({ cells }: Grid, unwrap: Unwrap): TableBlock {
  const [header = [], ...rows] = cells.map((row) =>
    row.map((cell) => unwrap(linesOf(cell).map(({ text }) => text))),
  );
  // A table that goes on from the page before, or pairs names with values, starts with data.
  const isData = header.some((cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell) && !/^(?:19|20)\d\d$/.test(cell));
  return isData ? { kind: 'table', header: [], rows: [header, ...rows] } : { kind: 'table', header, rows };
}

/** Spans and grids in reading order, as paragraphs and tables. */
export function paragraphsOf(arranged: (Span | Grid)[], unwrap: Unwrap): (Paragraph | TableBlock)[] {
  return runsOf(arranged, (last, item) => 'text' in last && 'text' in item).flatMap<Paragraph | TableBlock>(
    (run) => ('cells' in run[0] ? tableOf(run[0], unwrap) : proseOf(run as Span[], unwrap)),
  );
}
