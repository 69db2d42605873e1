import { cellsOf, cellSpans, type Span } from '@shirabe/language';
import { tableHead, tableLine } from './blocks.ts';
import { clip } from './cut.ts';
import type { Table } from './document.ts';
import { lineAt } from './lines.ts';
import { type Cutter, joined, linesIn, type Piece, type Run, sentencesIn, sizeOf } from './pieces.ts';

/** Of a column's name, or of the first cell, where the parts of a wide row repeat it. */
const LONGEST_LABEL = 60;

/** A row that is too wide for one passage. Each part gets the names of its own columns, and the row's first cell. */
function wideRow(cutter: Cutter, names: string[], row: Span): Run {
  const { text, capacity, count } = cutter;
  const line = text.slice(row.start, row.end);
  const values = cellsOf(line);
  const key = clip(values[0] ?? '', LONGEST_LABEL);
  const nameOf = (column: number): string => (values[column] ? clip(names[column] ?? '', LONGEST_LABEL) : '');
  const room = Math.max(1, capacity - count(`${nameOf(0)} | ${key} |`));
  const cells = cellSpans(line).map(({ start, end }) => ({ start: row.start + start, end: row.start + end }));
  const starts = cells.map(({ start }) => start);

  const pieces = cells.flatMap((cell, column) => {
    const name = count(nameOf(column)) + 2;
    const own = { start: cell.start, end: cell.start + text.slice(cell.start, cell.end).trimEnd().length };
    const most = Math.max(1, room - name);
    const isWhole = cutter.cut([own], most).length === 1;
    return cutter
      .cut(isWhole ? [own] : sentencesIn(text, own), most)
      .map((piece) => ({ ...piece, size: Math.min(room, piece.size + name), breakCost: 0 }));
  });

  function lead({ start, end }: Span): string {
    const [first, last] = [lineAt(starts, start), lineAt(starts, end - 1)];
    const header = Array.from({ length: last - first + 1 }, (_, step) => nameOf(first + step));
    const bar = text[start] === '|' ? '' : '| ';
    if (first === 0) return `${tableHead({ header, rows: [] })}\n${bar}`;
    return `${tableHead({ header: [nameOf(0), ...header], rows: [] })}\n${tableLine([key]).slice(0, -1)}${bar}`;
  }
  return { pieces, room, lead };
}

/** A table that takes at most half a passage, as one piece that stays with the text around it. */
export function smallTable({ text, capacity, cut }: Cutter, table: Table): Piece | undefined {
  const lines = linesIn(text, table);
  if (lines.length > capacity) return undefined;
  const pieces = cut(lines, capacity);
  return sizeOf(pieces) <= capacity / 2 ? joined(pieces) : undefined;
}

/** A larger table as runs of whole rows that repeat its header. `leadIn` goes in front of the first. */
export function tableRuns(cutter: Cutter, table: Table, leadIn: Piece[]): Run[] {
  const { text, capacity, cut } = cutter;
  const headLines = linesIn(text, { start: table.start, end: table.bodyStart });
  const head = cut(headLines, capacity);
  const [header = '', rule = ''] = headLines.map(({ start, end }) => text.slice(start, end));
  const names = cellsOf(header);
  const room = capacity - sizeOf(head);
  const lead = ({ start }: Span): string => (start >= table.bodyStart ? `${header}\n${rule}\n` : '');

  const opening: Run = { pieces: [...leadIn, ...head], room: capacity };
  const runs = [opening];
  for (const row of linesIn(text, { start: table.bodyStart, end: table.end })) {
    const [piece, more] = room >= capacity / 3 ? cut([row], capacity) : [];
    const last = runs.at(-1);
    if (!piece || more || piece.size > room) runs.push(wideRow(cutter, names, row));
    else if (last?.lead === lead) last.pieces.push({ ...piece, breakCost: 0 });
    else if (last === opening && sizeOf(leadIn) + piece.size <= room) {
      // The header's room is already set aside, and it never ends a passage.
      const first = { ...joined([...opening.pieces, piece]), size: sizeOf(leadIn) + piece.size };
      runs[0] = { pieces: [first], room, lead };
    } else runs.push({ pieces: [piece], room, lead });
  }
  return runs;
}
