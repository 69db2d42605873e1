import { type CodePart, codeParts, codeStart } from './code.ts';
import { sentences, type Span } from './sentences.ts';
import { cellsOf, isTableRule, rowText } from './tables.ts';

interface Row extends Span {
  kind: 'row';
  /** Each value behind its column's name. */
  text: string;
  names: string[];
  values: string[];
}

/** The least of a passage that can be quoted or can back a claim. */
export type Part = (Span & { kind: 'sentence' | 'header' }) | Row | CodePart;

/** Every row repeats the header, so a longer one of either is read as sentences. */
const LONGEST_ROW = 4000;

/** A passage's sentences, the rows of its tables, or its lines if it is code. Quoting and grading both read it so. */
export function partsOf(text: string): Part[] {
  const code = codeStart(text);
  if (code !== undefined) return codeParts(text, code);

  const parts: Part[] = [];
  let proseStart = 0;
  function endProse(at: number): void {
    for (const { start, end } of sentences(text.slice(proseStart, at))) {
      parts.push({ kind: 'sentence', start: proseStart + start, end: proseStart + end });
    }
  }

  const lines = text.split('\n');
  let names: string[] | undefined;
  let at = 0;
  lines.forEach((line, index) => {
    const row = line.trim();
    const start = at + line.length - line.trimStart().length;
    const span = { start, end: start + row.length };
    const isRow = row.includes('|') && row.length <= LONGEST_ROW;
    if (!isRow) names = undefined;
    else if (!names && isTableRule(lines[index + 1] ?? '')) {
      endProse(at);
      names = cellsOf(row);
      parts.push({ kind: 'header', ...span });
    } else if (names && !isTableRule(row)) {
      const values = cellsOf(row);
      parts.push({ kind: 'row', ...span, text: rowText(names, values), names, values });
    }
    at += line.length + 1;
    if (names) proseStart = at;
  });
  endProse(text.length);
  return parts;
}
