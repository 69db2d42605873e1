import { EVERYWHERE, guttersOf, inner, narrow, type Gutter } from './gutters.ts';
import {
  areShort,
  isLong,
  bottom,
  inDrawnOrder,
  isItem,
  joinSpans,
  least,
  most,
  rowsOf,
  runsOf,
  top,
  usualSize,
  type Row,
  type Span,
} from './spans.ts';
import { tablesIn, type Grid } from './tables.ts';

/** Columns within columns, further than any page goes. */
const DEEPEST = 8;
/** In lines: text that goes on for so long on one side of a gutter is a column, not a cell. */
const LONG_STRETCH = 10;
const FEWEST_LINES = 3;
/** Captions, footnotes and lists of authors cross between columns too. */
const FEW_CROSSINGS = 12;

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

function linesOfProse(stretch: Span[]): number {
  const lines = rowsOf(stretch).map(joinSpans);
  return lines.length >= LONG_STRETCH ? lines.length : lines.filter(isLong).length;
}

/** Lines that fill their column and carry sentences on, where a table's cells would each start afresh. */
function runsOn(spans: Span[]): boolean {
  const lines = rowsOf(spans).map(joinSpans);
  const width = most(lines, ({ right }) => right) - least(lines, ({ left }) => left);
  const full = lines.filter(({ left, right }) => right - left > width * 0.75);
  const carried = lines.filter(({ text }) =>
    /^[\p{Ll}\p{Script=Hiragana}]|[、，,]$|[.。] ?\p{L}/u.test(text),
  );
  const isProse = lines.length >= 3 && width > usualSize(spans) * 10 && full.length > lines.length * 0.6;
  return isProse && carried.length > lines.length * 0.4;
}

/** Some programs draw a table a column at a time. Its short cells are level with those of the next column. */
function isLevel(before: Span[], after: Span[]): boolean {
  const [from, to] = [least(after, top), most(after, bottom)];
  const beside = before.filter(({ baseline }) => baseline > from && baseline < to);
  const [lines, others] = [rowsOf(beside).map(joinSpans), rowsOf(after)];
  const baselines = new Set(others.map(([{ baseline }]) => Math.round(baseline)));
  const level = lines.filter(({ baseline }) => baselines.has(Math.round(baseline)));
  // The columns of a list or an index are level too.
  const isList = lines.some((line) => isItem(line) || /, \d+$/.test(line.text));
  return (
    level.length >= Math.max(3, Math.max(lines.length, others.length) * 0.8) && areShort(lines) && !isList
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
  if (stretches.length <= 3) {
    const start = others.findLast(({ right }) => right < gutter.left)?.left ?? -Infinity;
    if (
      isLevel(
        before.filter(({ left }) => left > start),
        after,
      )
    )
      return undefined;
    const shared =
      Math.min(most(before, bottom), most(after, bottom)) - Math.max(least(before, top), least(after, top));
    return stretches.length === 2 && shared > 0 ? [before, after] : stretches;
  }
  const heights = [true, false].map((side) =>
    most(
      stretches.filter(([span]) => isBefore(span) === side),
      linesOfProse,
    ),
  );
  if (
    stretches.length <= FEW_CROSSINGS &&
    Math.min(...heights) >= FEWEST_LINES &&
    Math.max(...heights) >= FEWEST_LINES * 2
  )
    return stretches;
  const end = others.find(({ left }) => left > gutter.right)?.left ?? Infinity;
  const isDrawnAcross = stretches.length > rowsOf(before).length * 1.5;
  const isColumns = isDrawnAcross && runsOn(before) && runsOn(after.filter(({ left }) => left < end));
  return isColumns ? [before, after] : undefined;
}

/** A page's spans and tables in reading order. */
export function arrange(spans: readonly Span[], depth = 0): (Span | Grid)[] {
  return bandsOf(rowsOf(spans)).flatMap((band) => {
    if (band.length === 1 || depth === DEEPEST) return band.flat();
    const drawn = inDrawnOrder(band);
    const gutters = guttersOf(band);
    for (const gutter of gutters) {
      const columns = columnsAt(gutter, drawn, gutters);
      if (columns) return columns.flatMap((column) => arrange(column, depth + 1));
    }
    return tablesIn(band);
  });
}
