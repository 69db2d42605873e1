import { checkText } from '@shirabe/contracts';
import type { GridRow } from '../../grid.ts';
import type { Archive } from './archive.ts';
import { displayed } from './cell-format.ts';
import { all, isOn, type XmlElement } from './xml.ts';

/** What a workbook's sheets share. */
export interface Workbook {
  strings: string[];
  patterns: string[];
  is1904: boolean;
  /** Counted as cells are read, because one shared string can fill any number of them. */
  characters: number;
  /** Formulas that were saved without a result. */
  uncalculated: number;
}

interface Row extends GridRow {
  cells: (string | undefined)[];
}

const LAST_COLUMN = 16_383;
/** A merged cell with more than this is a note beside the rows, not a label of each. */
const LONGEST_REPEATED = 200;
/** What a table's line spends on a cell, even an empty one. */
const CELL_CHARACTERS = 3;

/** Without its furigana, and with the control characters that Excel writes as `_x000D_`. */
export function stringOf(item: XmlElement): string {
  return all(item, 't', 'rPh')
    .map(({ name, text }) => (name === 't' ? text : ''))
    .join('')
    .replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

function columnOf(reference: string): number {
  let column = 0;
  for (const letter of /^[A-Z]{1,3}/.exec(reference)?.[0] ?? '')
    column = column * 26 + letter.charCodeAt(0) - 64;
  return Math.min(column - 1, LAST_COLUMN);
}

function valueOf(cell: XmlElement, book: Workbook): string {
  const { t: type, s: style } = cell.attributes;
  if (type === 'inlineStr') return stringOf(cell);
  const stored = cell.children.find(({ name }) => name === 'v')?.text ?? '';
  if (stored === '') {
    if (type !== 'str' && cell.children.some(({ name }) => name === 'f')) book.uncalculated++;
    return '';
  }
  if (type === 's') return book.strings[Number(stored)] ?? '';
  if (type === 'b') return isOn(stored) ? 'TRUE' : 'FALSE';
  if (type === 'str' || type === 'e') return stored;
  return displayed(stored, book.patterns[Number(style ?? 0)], book.is1904);
}

/** The index of the first row whose number is at least the given one. */
function indexOfRow(rows: Row[], number: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rows[middle]?.number ?? 0) < number) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A cell that is merged downwards is repeated in the rows that hold something, so that each stands alone. */
function repeatMerged(rows: Row[], range: string, book: Workbook): void {
  const [from = 0, to = 0] = range.match(/\d+/g)?.map(Number) ?? [];
  const [column, start] = [columnOf(range), indexOfRow(rows, from)];
  const value = rows[start]?.number === from ? rows[start].cells[column] : undefined;
  if (!value || value.length > LONGEST_REPEATED) return;
  for (const row of rows.slice(start + 1, indexOfRow(rows, to + 1))) {
    row.cells[column] ??= value;
    checkText((book.characters += value.length + CELL_CHARACTERS));
  }
}

/** Only the cells that hold something count: the range that a sheet declares is never looked at. */
export async function readSheet(archive: Archive, path: string, book: Workbook): Promise<GridRow[]> {
  const rows: Row[] = [];
  let number = 0;
  await archive.xml(path, {
    row({ attributes, children }) {
      number = Number(attributes.r) || number + 1;
      const cells: Row['cells'] = [];
      let column = -1;
      for (const cell of children) {
        column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
        const value = valueOf(cell, book);
        if (!value) continue;
        cells[column] = value;
        checkText((book.characters += value.length + CELL_CHARACTERS));
      }
      if (cells.length > 0) rows.push({ number, cells });
    },
    mergeCell: ({ attributes }) => repeatMerged(rows, attributes.ref ?? '', book),
  });
  return rows;
}
