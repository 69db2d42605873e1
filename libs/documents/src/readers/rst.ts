import { fenceMark, oneLine, tableHead, tableLine } from '../blocks.ts';
import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { outlineOf, sectionsOf } from '../outline.ts';
import { tableAt } from '../rst/tables.ts';

// The parsers on npm are abandoned, stop at Sphinx's directives, or (tree-sitter-rst) see no tables and nothing inside
// a directive. So this rewrites what matters as Markdown, line by line.

const ADORNMENT = /^([!-/:-@[-`{-~])\1+$/;
const CODE_DIRECTIVE = /^\s*\.\. (?:code|code-block|sourcecode)::/;
const TARGET = /^\s*\.\. _[^:]*:$/;
const ROLE = /:[\w:-]{1,30}:`[~!]?([^`<]{1,300}?)(?: ?<[^`<>]{1,300}>)?`/g;
const LINK = /`([^`<]{1,300}?) ?<([^`<>\s]{1,500})>`__?/g;
const ADMONITION =
  /^(\s*)\.\. (attention|caution|danger|hint|important|list-table|note|seealso|tip|warning)::/;

function inline(line: string): string {
  return line
    .replace(ROLE, '`$1`')
    .replace(LINK, '[$1]($2)')
    .replace(ADMONITION, (_, indent: string, name: string) =>
      name === 'list-table' ? indent : `${indent}${name.charAt(0).toUpperCase()}${name.slice(1)}:`,
    );
}

/** A title's words, how it is adorned, and how many lines it takes. */
function titleAt(lines: string[], at: number): { words: string; style: string; length: number } | undefined {
  const [first = '', second = '', third] = lines.slice(at, at + 3);
  if (ADORNMENT.test(first)) {
    return second && third === first ? { words: second, style: first.slice(0, 2), length: 3 } : undefined;
  }
  const isUnderlined =
    /^\S/.test(first) && ADORNMENT.test(second) && second.length >= Math.min(first.length, 4);
  return isUnderlined ? { words: first, style: second.charAt(0), length: 2 } : undefined;
}

/** The lines of the literal block that a line introduces. */
function codeAfter(lines: string[], at: number): { start: number; end: number } | undefined {
  const line = lines[at] ?? '';
  const isDirective = CODE_DIRECTIVE.test(line);
  if (!isDirective && (!line.endsWith('::') || /^\s*\.\. /.test(line) || lines[at + 1])) return undefined;
  const indent = line.search(/[^\s*-]/);
  let [start, end] = [at + 1, at + 1];
  for (let next = end; lines[next] === '' || (lines[next]?.search(/\S/) ?? -1) > indent; next++) {
    if (lines[next]) end = next + 1;
  }
  while (start < end && /^\s+:[\w-]+:/.test(lines[start] ?? '')) start++;
  while (start < end && !lines[start]) start++;
  return start < end ? { start, end } : undefined;
}

export const read: Reader = (bytes, { encoding }) => {
  const source = decodeText(bytes, encoding)
    .split('\n')
    .map((line) => line.trimEnd());
  const written: string[] = [];
  const lines: number[] = [];
  const titles = new Set<number>();
  const styles: string[] = [];
  let length = 0;
  function write(at: number, ...texts: string[]): void {
    for (const text of texts) {
      written.push(text);
      lines.push(at + 1);
      length += text.length + 1;
    }
  }

  for (let at = 0, noTableBefore = 0, isFresh = true; at < source.length;) {
    const line = source[at] ?? '';
    const title: ReturnType<typeof titleAt> = isFresh ? titleAt(source, at) : undefined;
    const table = at >= noTableBefore ? tableAt(source, at) : undefined;
    const code = codeAfter(source, at);
    isFresh = title !== undefined || !line || TARGET.test(line);
    noTableBefore = table?.end ?? noTableBefore;
    if (title) {
      if (!styles.includes(title.style)) styles.push(title.style);
      titles.add(length);
      write(
        at + title.length - 2,
        `${'#'.repeat(Math.min(styles.indexOf(title.style) + 1, 6))} ${oneLine(inline(title.words))}`,
      );
      at += title.length;
    } else if (table?.rows[0]) {
      const rows = table.rows.map(({ cells }) => cells.map((cell) => inline(oneLine(cell))));
      const [header = []] = table.hasHeader ? rows : [];
      write(at, line.includes('::') ? inline(line).trim() : '');
      write(table.rows[0].at, '', ...tableHead({ header, rows }).split('\n'));
      table.rows.forEach(
        (row, index) => (index > 0 || !table.hasHeader) && write(row.at, tableLine(rows[index] ?? [])),
      );
      at = table.end;
    } else if (code) {
      const block = source.slice(code.start, code.end);
      const indent = block.reduce(
        (least, one) => (one ? Math.min(least, one.search(/\S/)) : least),
        Infinity,
      );
      const mark = fenceMark(block.join('\n'));
      if (!CODE_DIRECTIVE.test(line)) write(at, inline(line).replace(/(?:^|\s)::$|:$/, ''));
      write(code.start, mark);
      block.forEach((one, index) => write(code.start + index, one.slice(indent)));
      write(code.end - 1, mark);
      at = code.end;
    } else write(at++, TARGET.test(line) || ADORNMENT.test(line) ? '' : inline(line));
  }

  const text = written.join('\n');
  const outline = outlineOf(text, { html: false });
  const headings = outline.headings.filter(({ start }) => titles.has(start));
  return {
    text,
    title: headings[0]?.text ?? null,
    metadata: {},
    warnings: [],
    sections: sectionsOf(text, { ...outline, headings }),
    lines,
  };
};
