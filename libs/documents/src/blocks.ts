import { clip } from './cut.ts';
import { normalizeText } from './decode.ts';
import { LONGEST_HEADING, type Place, type ReadDocument, type Section } from './document.ts';

export interface TableBlock {
  kind: 'table';
  /** Empty for a table that has none. */
  header: string[];
  rows: string[][];
  /** Each row's number in its sheet. */
  rowNumbers?: number[];
}

/** What a reader finds in a file, in reading order. */
export type Block =
  | { kind: 'heading'; level: number; text: string }
  | { kind: 'paragraph'; text: string }
  | { kind: 'code'; text: string; language?: string }
  | TableBlock
  /** All that follows is there. Headings carry on across pages, and end with their slide or sheet. */
  | ({ kind: 'place' } & Place);

/** Also without soft hyphens, which show nothing and would split a word for search. */
export function oneLine(text: string): string {
  return normalizeText(text).replaceAll('\u00ad', '').replace(/\s+/g, ' ').trim();
}

/** A row of a Markdown table. */
export function tableLine(cells: readonly string[]): string {
  return `| ${cells.map((cell) => oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;
}

/** The two lines that open a Markdown table, as wide as its widest row. */
export function tableHead({ header, rows }: Pick<TableBlock, 'header' | 'rows'>): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), header.length);
  const names = Array.from({ length: width }, (_, column) => header[column] ?? '');
  return `${tableLine(names)}\n${tableLine(names.map(() => '---'))}`;
}

/** A fence that nothing in the code closes. */
export function fenceMark(code: string): string {
  const runs: string[] = code.match(/^[ \t]*`{3,19}/gm) ?? [];
  return '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.trim().length + 1), 3));
}

/** The first top-level heading; empty if there is none. */
export function headlineOf(blocks: readonly Block[]): string {
  const found = blocks.find((block) => block.kind === 'heading' && block.level === 1);
  return found?.kind === 'heading' ? oneLine(found.text) : '';
}

/** Writes blocks out as Markdown, noting where each stands. Blocks with no text are left out. */
export function buildDocument(
  blocks: Iterable<Block>,
  about: Partial<Pick<ReadDocument, 'title' | 'metadata' | 'warnings'>> = {},
): ReadDocument {
  const parts: string[] = [];
  const sections: Section[] = [];
  let length = 0;
  let place: Place = {};
  let path: { level: number; text: string }[] = [];
  let open: Section | undefined;

  function write(text: string): { section: Section; start: number; end: number } {
    if (length > 0) length += 2;
    const start = length;
    const last = sections.at(-1);
    if (last) last.end = start;
    if (!open) {
      const headings = path.map((heading) => heading.text);
      open = { start, bodyStart: start, end: start, headings, place, fences: [], tables: [] };
      sections.push(open);
    }
    parts.push(text);
    open.end = length += text.length;
    return { section: open, start, end: length };
  }

  function addTable(table: TableBlock): void {
    if (![table.header, ...table.rows].some((row) => row.some(oneLine))) return;
    const head = tableHead(table);
    const { section, start, end } = write([head, ...table.rows.map(tableLine)].join('\n'));
    const { rowNumbers } = table;
    section.tables.push({ start, bodyStart: Math.min(end, start + head.length + 1), end, rowNumbers });
    if (rowNumbers) open = undefined;
  }

  for (const block of blocks) {
    if (block.kind === 'table') addTable(block);
    else if (block.kind === 'place') {
      const { page, slide, sheet } = block;
      if (slide !== place.slide || sheet !== undefined) path = [];
      place = { ...(page && { page }), ...(slide && { slide }), ...(sheet && { sheet: oneLine(sheet) }) };
      open = undefined;
    } else {
      const text = normalizeText(block.text).trimEnd();
      if (!text) continue;
      if (block.kind === 'paragraph') write(text.trimStart());
      else if (block.kind === 'code') {
        const mark = fenceMark(text);
        const language = /^[\w+#-]{1,20}$/.exec(block.language ?? '')?.[0] ?? '';
        const { section, start, end } = write(`${mark}${language}\n${text.replace(/^\n+/, '')}\n${mark}`);
        section.fences.push({ start, end, mark });
      } else {
        const { level } = block;
        path = path.filter((above) => above.level < level);
        path.push({ level, text: clip(oneLine(text), LONGEST_HEADING) });
        open = undefined;
        const { section, end } = write(`${'#'.repeat(Math.min(Math.max(level, 1), 6))} ${oneLine(text)}`);
        section.bodyStart = end;
      }
    }
  }

  const title = clip(oneLine(about.title ?? ''), LONGEST_HEADING) || null;
  const { metadata = {}, warnings = [] } = about;
  return { text: parts.join('\n\n'), title, metadata, warnings, sections };
}
