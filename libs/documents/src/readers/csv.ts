import { messageOf } from '@shirabe/contracts';
import { type Options, parse } from 'csv-parse/sync';
import { type Block, buildDocument } from '../blocks.ts';
import { decodeText } from '../decode.ts';
import type { Reader, Warning } from '../document.ts';
import { gridBlocks } from '../grid.ts';
import { countLineBreaks } from '../lines.ts';

/** Among equals the earlier wins: commas are the likeliest to be part of the values, as in 4,20. */
const SEPARATORS = ['\t', ';', '|', ','];
const SEPARATOR_LINE = /^"?sep=([^"\n])"?[,;\t]*\n/i;
const SAMPLE = { characters: 200_000, rows: 50 };
const LENIENT: Options = { record_delimiter: '\n', relax_column_count: true, relax_quotes: true };

/** The separator that gives the most rows one width of two columns or more, and then the greatest such width. */
function separatorOf(text: string, usual: string): string {
  const options = { ...LENIENT, to: SAMPLE.rows, skip_empty_lines: true, skip_records_with_error: true };
  const fits = SEPARATORS.map((delimiter) => {
    const rows = parse(text.slice(0, SAMPLE.characters), { ...options, delimiter });
    const byWidth = Map.groupBy(rows, (cells) => cells.length);
    const [width = 0, same = []] =
      [...byWidth].filter(([cells]) => cells > 1).sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    // One column with a stray separator here and there is still one column.
    const isCommon = rows.filter((cells) => cells.length > 1).length * 2 > rows.length;
    return { delimiter, rows: isCommon || same.length > 1 ? same.length : 0, width };
  });
  const [best] = fits.sort((a, b) => b.rows - a.rows || b.width - a.width);
  return best?.rows ? best.delimiter : usual;
}

function recordsOf(text: string, delimiter: string): { records: string[][]; warnings: Warning[] } {
  try {
    return { records: parse(text, { ...LENIENT, delimiter, ltrim: delimiter !== '\t' }), warnings: [] };
  } catch (error) {
    const detail = `The file's quotes don't pair up (${messageOf(error).slice(0, 200)}), so they were read as text, and a value that holds a separator is split. Check the file's quoting.`;
    return {
      records: parse(text, { ...LENIENT, delimiter, quote: false }),
      warnings: [{ code: 'unpaired_quote', detail }],
    };
  }
}

/** For each line that the blocks are written as, its line in the file. `starts` has those of the rows that hold something. */
function linesOf(blocks: Block[], starts: number[]): number[] {
  let taken = 0;
  const take = (rows: number): number[] => starts.slice(taken, (taken += rows));
  const lines = blocks.flatMap((block) => {
    const first = starts[taken] ?? 1;
    // A table opens with two lines even if it has no header, and a blank one follows each block.
    const own =
      block.kind === 'table'
        ? [first, first].concat(
            take(Math.min(block.header.length, 1) + block.rows.length).slice(-block.rows.length),
          )
        : take(1);
    return own.concat(own.slice(-1));
  });
  return lines.slice(0, -1);
}

export interface CsvRow {
  number: number;
  /** Where it starts in the file. */
  line: number;
  cells: string[];
}

/** `usual` is the separator to go by when the text shows none. */
export function csvRows(source: string, usual: string): { grid: CsvRow[]; warnings: Warning[] } {
  const [declaration = '', declared] = SEPARATOR_LINE.exec(source) ?? [];
  const text = source.slice(declaration.length);
  const { records, warnings } = recordsOf(text, declared ?? separatorOf(text, usual));

  let next = declared ? 2 : 1;
  const grid = records.map((cells, at) => {
    const line = next;
    next += 1 + countLineBreaks(cells.join(''));
    return { number: at + 1, line, cells };
  });
  return { grid, warnings };
}

export const read: Reader = (bytes, { encoding, extension }) => {
  const { grid, warnings } = csvRows(decodeText(bytes, encoding), extension === '.csv' ? ',' : '\t');
  const blocks = gridBlocks(grid);
  const starts = grid.filter(({ cells }) => cells.some((cell) => cell.trim())).map(({ line }) => line);
  return { ...buildDocument(blocks, { warnings }), lines: linesOf(blocks, starts) };
};
