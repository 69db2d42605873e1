// Which of a grid's rows names its columns. Rows are lists of trimmed cells, with '' for an empty one.

export interface Row {
  number: number;
  cells: string[];
}

/** The header is looked for among this many rows that hold something. */
const SAMPLE = 40;
const YEAR = /^(?:19|20)\d\d$/;
const NUMBER = /^[-+]?[\d.,]+$/;
/** A number, an amount, a date or a time. */
const FIGURE = /^[-+(]?\p{Sc}?\d[\d .,:/%)-]*$/u;
const NO_VALUE = /^(?:[-–—?]+|#?n\/?a|none|null|tb[ad]|unknown|なし|不明|未定)$/i;

export const filledIn = (cells: string[]): number => cells.filter(Boolean).length;
export const isFigure = (cell = ''): boolean => FIGURE.test(cell);

/** As in "Date:", which names the cell beside it and not a column. */
export const isLabel = (cell = ''): boolean => /[:：]$/.test(cell);

function areNames(cells: string[]): boolean {
  const isValue = (cell: string): boolean => (isFigure(cell) && !YEAR.test(cell)) || NO_VALUE.test(cell);
  return filledIn(cells) > 1 && !isLabel(cells.find(Boolean)) && !cells.some(isValue);
}

/** The columns in which a row of names has figures right below it. A word among figures is the surest sign of a header. */
export function headedColumns(rows: Row[], at: number): number[] {
  const [row, next, after] = rows.slice(at, at + 3);
  if (!row || !next || !areNames(row.cells)) return [];
  return row.cells.flatMap((name, column) => {
    const second = after?.cells[column];
    const isHeaded = name && !isFigure(name) && isFigure(next.cells[column]) && (!second || isFigure(second));
    return isHeaded ? [column] : [];
  });
}

function upperQuartile(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * 0.75)] ?? 0;
}

/** The first row that is about as full and as wide as the usual one. Most titles and notes are neither. */
function firstFullRow(rows: Row[]): number {
  const filled = rows.map(({ cells }) => filledIn(cells));
  const [usual, usualWidth] = [upperQuartile(filled), upperQuartile(rows.map(({ cells }) => cells.length))];
  const least = Math.min(2, Math.max(...filled));
  return rows.findIndex(({ cells }, at) => {
    const count = filled[at] ?? 0;
    // The corner above a column of row labels is often empty.
    const withCorner = !cells[0] && cells.length === usualWidth ? count + 1 : count;
    return withCorner >= least && withCorner * 2 > usual && (count >= usual || cells.length >= usualWidth);
  });
}

/** Where a table starts, below any titles and notes. */
export function firstTableRow(all: Row[]): number {
  const rows = all.slice(0, SAMPLE);
  const first = Math.max(0, firstFullRow(rows));
  const { cells = [], number = 0 } = rows[first] ?? {};

  // A header is narrower than its rows if their last column has no name.
  const above = rows[first - 1];
  if (above && !above.cells.includes('') && !areNames(cells) && filledIn(above.cells) * 2 > filledIn(cells)) {
    if (headedColumns(rows, first - 1).length > 0) return first - 1;
  }

  // A note can be as wide as the table, but it has holes, or a label, or an empty row below it.
  const isSolid = !cells.includes('', 1) && !isLabel(cells[0]) && rows[first + 1]?.number === number + 1;
  if (isSolid) return first;
  for (const [at, row] of rows.entries()) {
    if (at <= first) continue;
    const count = filledIn(row.cells);
    const isFarFuller = count > filledIn(cells) * 2 && areNames(row.cells);
    if (isFarFuller || (count >= filledIn(cells) && headedColumns(rows, at).length > 0)) return at;
    const isBody = row.cells.some(isFigure) || (count >= filledIn(cells) && !row.cells.includes(''));
    if (isBody && !isLabel(row.cells[0])) break;
  }
  return first;
}

/** Columns are often named by years, and now and then by other numbers, but then the first column is not. */
export function isData(cells: string[]): boolean {
  const isNumber = (cell: string): boolean => NUMBER.test(cell) && !YEAR.test(cell);
  return isNumber(cells[0] ?? '') || cells.some((cell) => isNumber(cell) && /[.,]/.test(cell));
}

/** Names that repeat, such as Plan under each year, are told apart by the groups in the row above. */
export function withGroups(names: string[], above: string[] = []): string[] {
  const same = Map.groupBy(names.filter(Boolean), (name) => name);
  if (filledIn(above) < 2 || same.size === filledIn(names)) return names;
  let group = '';
  return Array.from({ length: Math.max(names.length, above.length) }, (_, column) => {
    const [name = '', upper = ''] = [names[column], above[column]];
    group = upper || group;
    if (!name) return upper;
    return group && (same.get(name)?.length ?? 0) > 1 ? `${group} ${name}` : name;
  });
}
