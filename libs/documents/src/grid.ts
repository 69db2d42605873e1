import { type Block, oneLine } from './blocks.ts';

export interface GridRow {
  /** As the sheet shows it, counted from 1. */
  number: number;
  /** From the first column. An empty cell may be a hole. */
  cells: readonly (string | undefined)[];
}

/** The header is looked for among this many rows that hold something. */
const SAMPLE = 40;
const YEAR = /^(?:19|20)\d\d$/;
const NUMBER = /^[-+]?[\d.,]+$/;

function upperQuartile(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * 0.75)] ?? 0;
}

/** Without empty rows and columns, and with each row ending at its last value. */
function compact(grid: readonly GridRow[]): { number: number; cells: string[] }[] {
  const used = new Set<number>();
  for (const { cells } of grid) cells.forEach((cell, column) => cell?.trim() && used.add(column));
  const places = new Map([...used].sort((a, b) => a - b).map((column, place) => [column, place]));
  return grid.flatMap(({ number, cells }) => {
    const kept: string[] = [];
    cells.forEach((cell, column) => {
      if (cell?.trim()) kept[places.get(column) ?? 0] = cell.trim();
    });
    return kept.length > 0 ? [{ number, cells: Array.from(kept, (cell?: string) => cell ?? '') }] : [];
  });
}

/** The first row that is about as full and as wide as the usual one. A title or a note above it is neither. */
function firstTableRow(rows: string[][]): number {
  const filled = rows.map((cells) => cells.filter(Boolean).length);
  const [usual, usualWidth] = [upperQuartile(filled), upperQuartile(rows.map((cells) => cells.length))];
  const least = Math.min(2, Math.max(...filled));
  return rows.findIndex((cells, at) => {
    const count = filled[at] ?? 0;
    // The corner above a column of row labels is often empty.
    const withCorner = !cells[0] && cells.length === usualWidth ? count + 1 : count;
    return withCorner >= least && withCorner * 2 > usual && (count >= usual || cells.length >= usualWidth);
  });
}

/** Columns are often named by years, and now and then by other numbers, but then the first column is not. */
export function isData(cells: string[]): boolean {
  const isNumber = (cell: string): boolean => NUMBER.test(cell) && !YEAR.test(cell);
  return isNumber(cells[0] ?? '') || cells.some((cell) => isNumber(cell) && /[.,]/.test(cell));
}

/** A sheet's cells as a table under its header, after a paragraph for each title or note above that. */
export function gridBlocks(grid: readonly GridRow[]): Block[] {
  const rows = compact(grid);
  const at = Math.max(0, firstTableRow(rows.slice(0, SAMPLE).map(({ cells }) => cells)));
  const first = rows[at]?.cells;
  if (!first) return [];
  const header = isData(first) || at === rows.length - 1 ? [] : first;
  const body = rows.slice(header.length > 0 ? at + 1 : at);
  return [
    ...rows.slice(0, at).map(({ cells }): Block => ({ kind: 'paragraph', text: oneLine(cells.join(' ')) })),
    {
      kind: 'table',
      header,
      rows: body.map(({ cells }) => cells),
      rowNumbers: body.map(({ number }) => number),
    },
  ];
}
