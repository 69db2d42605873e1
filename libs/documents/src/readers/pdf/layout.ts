import { EVERYWHERE, guttersOf, inner, narrow, type Gutter } from './gutters.ts';
import { bottom, least, most, rowsOf, runsOf, top, usualSize, type Span } from './spans.ts';
import { tablesIn, type Grid } from './tables.ts';

type Row = [Span, ...Span[]];

/** Columns within columns, further than any page goes. */
const DEEPEST = 8;
/** In lines: text that goes on for so long on one side of a gutter is a column, not a cell. */
const LONG_STRETCH = 12;

function isFarBelow(above: Row, below: Row): boolean {
  return least(below, top) - most(above, bottom) > Math.max(above[0].size, below[0].size) * 3;
}

/** Parts the rows into bands: those that share a gutter, and between them single rows. */
function bandsOf(rows: Row[]): Row[][] {
  const bands: Row[][] = [];
  let taken = 0;
  for (let seed = 0; seed < rows.length; seed++) {
    let strips = narrow(EVERYWHERE, rows[seed] ?? []);
    const next = rows[seed + 1];
    // The lines of two columns need not be level with each other.
    const isStaggered = next && least(next, top) < most(rows[seed] ?? [], bottom) + next[0].size / 2;
    if (inner(strips).length === 0 && isStaggered) strips = narrow(strips, next);
    if (inner(strips).length === 0) continue;
    const joins = (row: Row | undefined, above: Row | undefined, below: Row | undefined): boolean => {
      if (!row || !above || !below || isFarBelow(above, below)) return false;
      const left = narrow(strips, row);
      const old = inner(strips);
      const survives = inner(left).some((gutter) =>
        old.some((was) => was.left <= gutter.left && gutter.right <= was.right),
      );
      if (survives) strips = left;
      return survives;
    };
    let [first, last] = [seed, seed];
    while (joins(rows[last + 1], rows[last], rows[last + 1])) last++;
    while (first > taken && joins(rows[first - 1], rows[first - 1], rows[first])) first--;
    if (first === last) continue;
    for (const row of rows.slice(taken, first)) bands.push([row]);
    bands.push(rows.slice(first, last + 1));
    taken = last + 1;
    seed = last;
  }
  return [...bands, ...rows.slice(taken).map((row) => [row])];
}

/** Lines of many words, most of which fill their column. */
function isProse(spans: Span[]): boolean {
  const left = least(spans, (span) => span.left);
  const width = most(spans, (span) => span.right) - left;
  const full = spans.filter((span) => span.right - span.left > width * 0.75);
  return spans.length >= 3 && width > usualSize(spans) * 10 && full.length > spans.length * 0.6;
}

/** Sentences that run from line to line, where a table's cells would each start afresh. */
function runsOn(spans: Span[]): boolean {
  const carried = spans.filter(({ text }) =>
    /^[\p{Ll}\p{Script=Hiragana}]|[、，,]$|[.。] ?\p{L}/u.test(text),
  );
  return isProse(spans) && carried.length > spans.length * 0.4;
}

/** Some programs draw a table a column at a time. Its short cells are level with those of the next column. */
function isLevel(before: Span[], after: Span[]): boolean {
  const [fewer, more] = before.length < after.length ? [before, after] : [after, before];
  const baselines = new Set(more.map(({ baseline }) => Math.round(baseline)));
  const level = fewer.filter(({ baseline }) => baselines.has(Math.round(baseline)));
  const isShort = (spans: Span[]): boolean =>
    spans.reduce((sum, span) => sum + (span.right - span.left) / span.size, 0) < spans.length * 8;
  const rows = Math.max(rowsOf(before).length, rowsOf(after).length);
  return (
    level.length >= Math.max(3, rows * 0.8) &&
    isShort(before) &&
    !before.some(({ text }) => /, \d+$/.test(text))
  );
}

/**
 * The parts on either side of a gutter in the order to read them, or nothing if the gutter is a table's.
 * The order of drawing tells which: a table is crossed in every row, and columns only once.
 */
function columnsAt(gutter: Gutter, spans: Span[], others: Gutter[]): Span[][] | undefined {
  const isBefore = (span: Span): boolean => span.left < gutter.left;
  const [before, after] = [spans.filter(isBefore), spans.filter((span) => !isBefore(span))];
  const stretches = runsOf(spans, (last, span) => isBefore(last) === isBefore(span));
  if (stretches.length === 2) return isLevel(before, after) ? undefined : [before, after];
  const hasLong = (side: boolean): boolean =>
    stretches.some((stretch) => isBefore(stretch[0]) === side && rowsOf(stretch).length >= LONG_STRETCH);
  if (stretches.length <= 6 && hasLong(true) && hasLong(false)) return stretches;
  const end = others.find(({ left }) => left > gutter.right)?.left ?? Infinity;
  const isDrawnAcross = stretches.length > before.length * 1.5;
  const isColumns = isDrawnAcross && runsOn(before) && runsOn(after.filter(({ left }) => left < end));
  return isColumns ? [before, after] : undefined;
}

/** A page's spans and tables in reading order. */
export function arrange(spans: readonly Span[], depth = 0): (Span | Grid)[] {
  return bandsOf(rowsOf(spans)).flatMap((band) => {
    if (band.length === 1 || depth === DEEPEST) return band.flat();
    const drawn = band.flat().sort((a, b) => a.order - b.order);
    const gutters = guttersOf(band);
    for (const gutter of gutters) {
      const columns = columnsAt(gutter, drawn, gutters);
      if (columns) return columns.flatMap((column) => arrange(column, depth + 1));
    }
    return tablesIn(band);
  });
}
