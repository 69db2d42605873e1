import { crosses, guttersOf, type Gutter } from './gutters.ts';
import {
  areShort,
  isLong,
  bottom,
  inDrawnOrder,
  isSameLine,
  least,
  most,
  runsOf,
  top,
  usualSize,
  type Row,
  type Span,
} from './spans.ts';

/** A table's rows, each a list of cells, each the spans that it holds. */
export interface Grid {
  cells: Span[][][];
}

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
  const drawn = inDrawnOrder(rows);
  const asDrawn = gridOf(drawn, gutters);
  const tops = asDrawn.map((row) => least(row.flat(), top));
  const goesDown = tops.length > 1 && tops.every((edge, at) => edge > (tops[at - 1] ?? -Infinity));
  // Going by position alone would weave wrapped cells together, so it is only for short ones drawn out of order.
  const isByPosition = !goesDown && areShort(drawn) && drawn.filter(isLong).length < rows.length / 2;
  const grid = mergeWrapped(isByPosition ? gridOf(rows.flat(), gutters) : asDrawn);
  const full = grid.filter((row) => row.filter((cell) => cell.length > 0).length > 1).length;
  // Loose lines of justified text can have gaps in the same places, but their words don't line up.
  const widest = most(gutters, ({ left, right }) => right - left) / usualSize(drawn);
  const isTable = full > 3 || (full >= (widest > 1.5 ? 2 : 3) && (widest > 4 || linesUp(rows)));
  return isTable ? { cells: grid } : undefined;
}

/** Whether two cells share an edge or a middle that is not just the margin. */
function linesUp(rows: Row[]): boolean {
  const edges = rows.flatMap((row) =>
    row
      .slice(1)
      .flatMap(({ left, right }, at) => [
        `left ${Math.round(left)}`,
        `middle ${Math.round((left + right) / 2)}`,
        `right ${Math.round(row[at]?.right ?? 0)}`,
      ]),
  );
  return new Set(edges).size < edges.length;
}

/** Rows with one span at either end belong to a table only as the rest of a wrapped cell. */
function withTable(rows: Row[]): (Span | Grid)[] {
  const split = rows.filter((row) => row.length > 1).flat();
  const [opens, closes] = [least(split, ({ order }) => order), most(split, ({ order }) => order)];
  const margin = least(split, ({ left }) => left) + usualSize(split);
  const belongs = (at: number, neighbour: number): boolean => {
    const [row, other] = [rows[at], rows[neighbour]];
    if (!row || !other) return false;
    const [above, below] = at < neighbour ? [row, other] : [other, row];
    const isAmong = row[0].order > opens && row[0].order < closes;
    const isHanging = at > neighbour && row[0].left > margin && isTight(above, below);
    return isAmong || isHanging || most(above, bottom) > least(below, top);
  };
  let first = rows.findIndex((row) => row.length > 1);
  let last = rows.findLastIndex((row) => row.length > 1);
  while (belongs(first - 1, first)) first--;
  while (first >= 0 && belongs(last + 1, last)) last++;
  const table = first >= 0 && tableOf(rows.slice(first, last + 1));
  return table ? [...rows.slice(0, first).flat(), table, ...rows.slice(last + 1).flat()] : inDrawnOrder(rows);
}

/** The tables among rows that share a gutter, and the captions and headings around them. */
export function tablesIn(band: Row[]): (Span | Grid)[] {
  const gutters = columnGutters(band);
  const split = band.filter((row) => row.length > 1).flat();
  const size = usualSize(split);
  const margin = least(split, ({ left }) => left) - size;
  const isBreak = ([span, other]: Row): boolean =>
    !other &&
    (span.size > size * 1.12 || span.left < margin || gutters.some((gutter) => crosses(span, gutter)));
  return runsOf(band, (above, row) => !isBreak(above) && !isBreak(row)).flatMap(withTable);
}
