import type { Hit, Location, Range } from '@shirabe/contracts';
import type { Span } from '@shirabe/language';
import { linkToLines } from './forge.ts';
import { countLineBreaks } from './lines.ts';

type Excerpt = Pick<Hit, 'text' | 'location' | 'url'>;

/** How much of a passage's text is only repeated in front of its own: a table's header, or a fence for code. */
function leadLength({ text, location }: Excerpt): number {
  return Math.max(0, text.length - (location.end - location.start));
}

/** Rows and lines run up to a passage's last line, so they are counted from there. */
function narrow(range: Range, afterStart: number, afterEnd: number): Range | undefined {
  const { first, last, numbers } = range;
  const all = numbers ?? Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const own = all.slice(Math.max(0, all.length - 1 - afterStart), Math.max(0, all.length - afterEnd));
  return own.length > 0 ? { first: own[0] ?? first, last: own.at(-1) ?? last } : undefined;
}

/** A stretch of a passage as the document has it, with its own rows or lines. A repeated header is left out. */
export function excerptOf(passage: Excerpt, span: Span): Excerpt {
  const lead = leadLength(passage);
  const start = Math.max(lead, span.start);
  // What a header says, it says of all the rows below it.
  const end = span.end > lead ? span.end : passage.text.length;
  const [afterStart, afterEnd] = [start, end].map((at) => countLineBreaks(passage.text.slice(at)));
  const { rows: allRows, lines: allLines, ...whole } = passage.location;
  const [rows, lines] = [allRows, allLines].map(
    (range) => range && narrow(range, afterStart ?? 0, afterEnd ?? 0),
  );
  const offset = whole.start - lead;
  const location: Location = {
    ...whole,
    start: offset + start,
    end: offset + end,
    ...(rows && { rows }),
    ...(lines && { lines }),
  };
  return { text: passage.text.slice(start, end), location, url: linkToLines(passage.url, lines) };
}

/** A passage as search shows it: rows below their header, and code without a fence. */
export function shownPassage(passage: Excerpt): Excerpt {
  const own = excerptOf(passage, { start: 0, end: passage.text.length });
  return passage.text.startsWith('```') ? own : { ...own, text: passage.text };
}
