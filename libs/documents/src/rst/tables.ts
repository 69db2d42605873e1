/** A table of reStructuredText: its rows, each with the index of its first line, and the index of the line after it. */
export interface FoundTable {
  rows: { cells: string[]; at: number }[];
  hasHeader: boolean;
  end: number;
}

const GRID_RULE = /^\s*\+[-=][-=+]*\+$/;
const SIMPLE_RULE = /^\s*=+ [= ]*=$/;
const LIST_TABLE = /^(\s*)\.\. list-table::/;

/** Adds a line's cells to a row, as a cell may run over several lines. */
function extend(row: { cells: string[] }, cells: string[]): void {
  cells.forEach((cell, column) => (row.cells[column] = `${row.cells[column] ?? ''} ${cell}`));
}

function gridTable(lines: string[], start: number): FoundTable {
  const rows: FoundTable['rows'] = [];
  let [end, hasHeader] = [start + 1, false];
  for (let line = lines[end]; line && /^\s*[+|]/.test(line); line = lines[++end]) {
    if (GRID_RULE.test(line)) hasHeader ||= line.includes('=');
    else {
      if (GRID_RULE.test(lines[end - 1] ?? '')) rows.push({ cells: [], at: end });
      extend(
        rows.at(-1) ?? { cells: [] },
        line
          .trim()
          .replace(/^\||\|$/g, '')
          .split(/(?<=\s)\|(?=\s)|\|(?=\s{2})|(?<=\s{2})\|/),
      );
    }
  }
  return { rows, hasHeader, end };
}

/** Wide characters take two columns. */
function splitAt(line: string, columns: number[]): string[] {
  const cells = [''];
  let width = 0;
  for (const character of line) {
    if (width >= (columns[cells.length] ?? Infinity)) cells.push('');
    cells.push(`${cells.pop() ?? ''}${character}`);
    width += /[\u2e80-\ud7a3\uff01-\uff60]/.test(character) ? 2 : 1;
  }
  return cells;
}

function simpleTable(lines: string[], start: number): FoundTable {
  const columns = [...(lines[start] ?? '').matchAll(/=+/g)].map(({ index }) => index);
  const rows: FoundTable['rows'] = [];
  let [end, hasHeader] = [start + 1, false];
  for (let line = lines[end]; line !== undefined; line = lines[++end]) {
    if (SIMPLE_RULE.test(line)) {
      if (!lines[end + 1]) return { rows, hasHeader, end: end + 1 };
      hasHeader = true;
    } else if (/[^-\s]/.test(line)) {
      const cells = splitAt(line, columns);
      if (cells[0]?.trim() || rows.length === 0 || SIMPLE_RULE.test(lines[end - 1] ?? ''))
        rows.push({ cells: [], at: end });
      extend(rows.at(-1) ?? { cells: [] }, cells);
    }
  }
  return { rows: [], hasHeader, end };
}

function listTable(lines: string[], start: number, indent: number): FoundTable {
  const rows: FoundTable['rows'] = [];
  let [end, hasHeader, dash] = [start + 1, false, -1];
  for (let line = lines[end]; line === '' || (line && line.search(/\S/) > indent); line = lines[++end]) {
    if (/^\s*\*\s+-(?: |$)/.test(line) && (dash < 0 || line.indexOf('-') === dash)) {
      dash = line.indexOf('-');
      rows.push({ cells: [], at: end });
    }
    const cells = rows.at(-1)?.cells;
    if (!cells) hasHeader ||= /:header-rows: *[1-9]/.test(line);
    else if (line.search(/[^\s*]/) === dash && line[dash] === '-') cells.push(line.slice(dash + 1));
    else cells.push(`${cells.pop() ?? ''} ${line}`);
  }
  while (lines[end - 1] === '') end--;
  return { rows, hasHeader, end };
}

/** The table that starts at a line, if one does. With no rows, the lines up to its `end` only looked like one. */
export function tableAt(lines: string[], at: number): FoundTable | undefined {
  const line = lines[at] ?? '';
  if (GRID_RULE.test(line)) return gridTable(lines, at);
  if (SIMPLE_RULE.test(line)) return simpleTable(lines, at);
  const indent = LIST_TABLE.exec(line)?.[1];
  return indent === undefined ? undefined : listTable(lines, at, indent.length);
}
