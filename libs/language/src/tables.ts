import { plainText } from './plain-text.ts';
import type { Span } from './sentences.ts';

/** Whether a line is the rule below a Markdown table's header. */
export function isTableRule(line: string): boolean {
  return line.includes('|') && line.includes('-') && /^[-\s|:]+$/.test(line);
}

/** The cells of a trimmed row of a Markdown table, each from the bar before it. Together they are the whole row. */
export function cellSpans(row: string): Span[] {
  const bars = [...row.matchAll(/(?<!\\)\|/g)].map(({ index }) => index);
  const starts = [0, ...bars.filter((at) => at > 0 && at < row.length - 1)];
  return starts.map((start, at) => ({ start, end: starts[at + 1] ?? row.length }));
}

/** The values in a trimmed row of a Markdown table, as a person reads them. */
export function cellsOf(row: string): string[] {
  return cellSpans(row).map(({ start, end }) => {
    const cell = row
      .slice(start, end)
      .replace(/^\||(?<!\\)\|$/g, '')
      .trim();
    // Between two words, a value such as "- 5" or "# of parts" is not taken for a list or a heading.
    return plainText(`x ${cell} x`).slice(1, -1).replace(/\s+/g, ' ').trim();
  });
}

/** A row that stands alone: "Part: X-12; Price: 4.20". */
export function rowText(names: readonly string[], values: readonly string[]): string {
  return values
    .flatMap((value, column) => {
      const name = names[column]?.replace(/[:：]$/, '');
      return value ? [name ? `${name}: ${value}` : value] : [];
    })
    .reduce((text, cell) => (text ? `${text}${/[:：]$/.test(text.slice(-1)) ? '' : ';'} ${cell}` : cell), '');
}
