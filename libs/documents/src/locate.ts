import type { Location, Range } from '@shirabe/contracts';
import type { Span } from '@shirabe/language';
import type { ReadDocument, Section } from './document.ts';
import { lineAt, lineStarts } from './lines.ts';

function rangeOf(numbers: number[] = []): Range | undefined {
  const [first, last] = [numbers[0], numbers.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  return numbers.every((number, at) => number === first + at) ? { first, last } : { first, last, numbers };
}

/** Tells where a span of one of a document's sections stands in its file. */
export function locator(document: ReadDocument): (section: Section, span: Span) => Location {
  const starts = lineStarts(document.text);
  return ({ headings, place, tables }, span) => {
    const [first, last] = [lineAt(starts, span.start), lineAt(starts, span.end - 1)];
    const table = tables.at(-1);
    const body = lineAt(starts, table?.bodyStart ?? 0);
    const rows = rangeOf(table?.rowNumbers?.slice(Math.max(0, first - body), Math.max(0, last + 1 - body)));
    const lines = rangeOf(document.lines?.slice(first, last + 1));
    return {
      ...span,
      heading: headings.join(' > ') || null,
      page: null,
      ...place,
      ...(rows && { rows }),
      ...(lines && { lines }),
    };
  };
}
