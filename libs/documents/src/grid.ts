import { type Block, oneLine } from './blocks.ts';
import {
  filledIn,
  firstTableRow,
  headedColumns,
  isData,
  isFigure,
  isLabel,
  type Row,
  withGroups,
} from './header.ts';

export interface GridRow {
  /** As the sheet shows it, counted from 1. */
  number: number;
  /** From the first column. An empty cell may be a hole. */
  cells: readonly (string | undefined)[];
}

/** Without empty rows and columns, and with each row ending at its last value. */
function compact(grid: readonly GridRow[]): Row[] {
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

/** Another table starts after an empty row and perhaps a title, with names above figures where there were none. */
function tablesIn(rows: Row[]): Row[][] {
  const starts = [0];
  let figures = new Set<number>();
  let dataRows = 0;
  let afterGap: number | undefined;
  rows.forEach(({ number, cells }, at) => {
    if (at > 0 && rows[at - 1]?.number !== number - 1) afterGap ??= at;
    if (filledIn(cells) < 2) return;
    const mayStart = afterGap !== undefined && dataRows > 1 && rows[at + 1]?.number === number + 1;
    if (mayStart && headedColumns(rows, at).some((column) => !figures.has(column))) {
      starts.push(afterGap ?? at);
      [figures, dataRows] = [new Set(), 0];
    } else if (!isLabel(cells.find(Boolean)) && cells.some(isFigure)) {
      cells.forEach((cell, column) => isFigure(cell) && figures.add(column));
      dataRows++;
    }
    afterGap = undefined;
  });
  return starts.map((start, at) => rows.slice(start, starts[at + 1]));
}

function blocksOf(rows: Row[]): Block[] {
  const at = firstTableRow(rows);
  const [above, first] = [rows[at - 1], rows[at]];
  if (!first) return [];
  const groups = above?.number === first.number - 1 ? above.cells : [];
  const header = isData(first.cells) || at === rows.length - 1 ? [] : withGroups(first.cells, groups);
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

/** A sheet's cells as tables under their headers, each after a paragraph for every title or note above it. */
export function gridBlocks(grid: readonly GridRow[]): Block[] {
  return tablesIn(compact(grid)).flatMap((rows) => blocksOf(compact(rows)));
}
