import { type Block, oneLine } from '../blocks.ts';
import { isData, isLabel, withGroups } from '../header.ts';
import { attribute, type Element, findAll, textOf } from './tree.ts';

/** Merged cells may add this many cells for each real one, so that a small table can't unfold into a huge one. */
const FILLERS_PER_CELL = 20;
const LONGEST_REPEATED = 200;

function cellsOf(row: Element): Element[] {
  return findAll(row, ({ tagName }) => tagName === 'td' || tagName === 'th');
}

function spanOf(cell: Element, name: string): number {
  return Math.max(1, Number.parseInt(attribute(cell, name) ?? '') || 1);
}

/** What a cell says with only a picture, such as a tick. */
function picturesIn(cell: Element): string {
  const pictures = findAll(cell, ({ tagName }) => tagName === 'img');
  return oneLine(pictures.map((picture) => attribute(picture, 'alt') ?? '').join(' '));
}

/** Each value under its own column. A cell that spans rows is repeated, so that each row stands alone. */
function unfold(rows: Element[][]): string[][] {
  const grid = rows.map((): (string | undefined)[] => []);
  let fillers = rows.flat().length * FILLERS_PER_CELL;
  rows.forEach((cells, row) => {
    let column = 0;
    for (const cell of cells) {
      while (grid[row]?.[column] !== undefined) column++;
      const text = oneLine(textOf(cell)) || picturesIn(cell);
      let [width, height] = [spanOf(cell, 'colspan'), Math.min(spanOf(cell, 'rowspan'), rows.length - row)];
      const cost = width * height + column * (height - 1) - 1;
      if (cost > fillers) [width, height] = [1, 1];
      else fillers -= cost;
      grid.slice(row, row + height).forEach((line, below) => {
        for (let step = 1; step < width; step++) line[column + step] = '';
        line[column] = below === 0 || text.length <= LONGEST_REPEATED ? text : '';
      });
      column += width;
    }
  });
  return grid.map((line) => Array.from(line, (cell) => cell ?? ''));
}

/** A table of data as blocks; undefined for one that only lays a page out. */
export function tableBlocks(table: Element): Block[] | undefined {
  const rows = findAll(table, ({ tagName }) => tagName === 'tr').map(cellsOf);
  const isLayout =
    attribute(table, 'role') === 'presentation' ||
    rows.length < 2 ||
    rows.every((cells) => cells.length < 2) ||
    findAll(table, ({ tagName }) => tagName === 'table').length > 0 ||
    (rows.flat().every(({ tagName }) => tagName === 'td') &&
      findAll(table, ({ tagName }) => /^(?:h[1-6]|pre)$/.test(tagName)).length > 0);
  if (isLayout) return undefined;

  const grid = unfold(rows);
  const isHead = (cells: Element[] = []): boolean =>
    cells.every((cell) => cell.tagName === 'th' || !textOf(cell).trim());
  // Titles and the upper rows of a header come first, and the lowest row of the header names the columns.
  let at = rows.findIndex((cells) => cells.length > 1);
  while (at + 2 < rows.length && isHead(rows[at]) && isHead(rows[at + 1]) && rows[at + 1]?.[1]) at++;
  const [first = [], firstCells] = [grid[at], rows[at]];
  const isLabelled = firstCells?.[0]?.tagName === 'th' || isLabel(first[0]);
  const hasHeader = isHead(firstCells) || (!isLabelled && !isData(first));
  const above = [
    ...findAll(table, ({ tagName }) => tagName === 'caption').map(textOf),
    ...grid.slice(0, at).map((cells) => cells.filter(Boolean).join(' ')),
  ];
  return [
    ...above.map((text): Block => ({ kind: 'paragraph', text: oneLine(text) })),
    {
      kind: 'table',
      header: hasHeader ? withGroups(first, grid[at - 1]) : [],
      rows: grid.slice(hasHeader ? at + 1 : at).filter((cells) => cells.some(Boolean)),
    },
  ];
}
