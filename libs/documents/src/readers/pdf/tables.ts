import { crosses, guttersOf, type Gutter } from './gutters.ts';
import { bottom, isSameLine, least, most, runsOf, top, usualSize, type Span } from './spans.ts';

/** A table's rows, each a list of cells, each the spans that it holds. */
export interface Grid {
  cells: Span[][][];
}

type Row = [Span, ...Span[]];

/** The gutters of the fuller rows, as a heading that spans columns would hide the one below it. */
function columnGutters(rows: Row[]): Gutter[] {
  const split = rows.filter((row) => row.length > 1);
  const middle = split.map((row) => row.length).sort((a, b) => a - b)[Math.floor(split.length / 2)] ?? 0;
  const [ofAll, ofFull] = [guttersOf(split), guttersOf(split.filter((row) => row.length >= middle))];
  return ofFull.length > ofAll.length && ofFull.length < middle + 1 ? ofFull : ofAll;
}

function columnOf(span: Span, gutters: Gutter[]): number {
  const at = gutters.findIndex(
    ({ left, right }) => span.left < (left + right) / 2 && span.left < right - span.size,
  );
  const gutter = gutters[at];
  if (!gutter) return gutters.length;
  return span.left > gutter.left && span.right > gutter.right ? at + 1 : at;
}

/** Cells are drawn one after another, so a row ends where drawing goes back to the left, or skips down. */
function gridOf(spans: Span[], gutters: Gutter[]): Span[][][] {
  const grid: Span[][][] = [];
  let last: { span: Span; column: number } | undefined;
  let floor = -Infinity;
  for (const span of spans) {
    const column = columnOf(span, gutters);
    let isNewRow = true;
    if (last && isSameLine(last.span, span)) isNewRow = false;
    else if (last && column === last.column) isNewRow = top(span) - floor > span.size * 0.75;
    else if (last) isNewRow = column < last.column ? span.baseline > last.span.baseline : top(span) > floor;
    if (isNewRow) grid.push(Array.from({ length: gutters.length + 1 }, () => []));
    grid.at(-1)?.[column]?.push(span);
    floor = Math.max(isNewRow ? -Infinity : floor, bottom(span));
    last = { span, column };
  }
  return grid;
}

function isTight(above: Span[], below: Span[]): boolean {
  return least(below, top) - most(above, bottom) < (below[0]?.size ?? 0) * 0.6;
}

/** A table drawn line by line leaves the rest of a wrapped cell in a row of its own, with no first cell. */
function mergeWrapped(grid: Span[][][]): Span[][][] {
  const isRest = (above: Span[][], row: Span[][]): boolean => {
    const filled = row.flat();
    const isCarried = filled.every(({ text }) => /^\p{Ll}/u.test(text));
    return row[0]?.length === 0 && isCarried && isTight(above.flat(), filled);
  };
  return runsOf(grid, isRest).map((rows) => rows[0].map((_, at) => rows.flatMap((row) => row[at] ?? [])));
}

function tableOf(rows: Row[]): Grid | undefined {
  const gutters = columnGutters(rows);
  const drawn = rows.flat().sort((a, b) => a.order - b.order);
  const climbs = runsOf(drawn, (last, span) => span.baseline > last.baseline - span.size).length - 1;
  const returns =
    runsOf(drawn, (last, span) => columnOf(span, gutters) >= columnOf(last, gutters)).length - 1;
  const isDrawnByRow =
    returns > 0 && (climbs === 0 || drawn[0] === rows[0]?.[0] || returns * 2 > climbs / gutters.length);
  const grid = mergeWrapped(gridOf(isDrawnByRow ? drawn : rows.flat(), gutters));
  const full = grid.filter((row) => row.filter((cell) => cell.length > 0).length > 1).length;
  // Two loose lines of justified text can have a gap in the same place.
  const isWide = gutters.some(({ left, right }) => right - left > usualSize(drawn) * 1.5);
  return full >= (isWide ? 2 : 3) ? { cells: grid } : undefined;
}

/** The tables among rows that share a gutter, and the captions and headings around them. */
export function tablesIn(band: Row[]): (Span | Grid)[] {
  const gutters = columnGutters(band);
  const split = band.filter((row) => row.length > 1).flat();
  const size = usualSize(split);
  const isBreak = ([span, other]: Row): boolean =>
    !other && (span.size > size * 1.12 || gutters.some((gutter) => crosses(span, gutter)));
  return runsOf(band, (above, row) => !isBreak(above) && !isBreak(row)).flatMap((rows) => {
    let first = rows.findIndex((row) => row.length > 1);
    let last = rows.findLastIndex((row) => row.length > 1);
    if (first < 0) return rows.flat().sort((a, b) => a.order - b.order);
    // A lone line at the top belongs to the table only if it is drawn among its cells, or reaches down to them.
    const reaches = (above: Row | undefined, below: Row | undefined): boolean =>
      !!above && !!below && (most(above, bottom) > least(below, top) || above[0].order > below[0].order);
    while (reaches(rows[first - 1], rows[first])) first--;
    const margin = least(rows.flat(), ({ left }) => left) + size;
    const hangs = (above: Row | undefined, below: Row | undefined): boolean =>
      !!above &&
      !!below &&
      (below[0].order < most(above, ({ order }) => order) ||
        (below[0].left > margin && isTight(above, below)));
    while (
      hangs(rows[last], rows[last + 1]) ||
      (rows[last + 1] &&
        (rows[last + 1]?.[0].order ?? 0) < most(rows.slice(first, last + 1).flat(), ({ order }) => order))
    )
      last++;
    const table = tableOf(rows.slice(first, last + 1));
    if (!table) return rows.flat().sort((a, b) => a.order - b.order);
    return [...rows.slice(0, first).flat(), table, ...rows.slice(last + 1).flat()];
  });
}
