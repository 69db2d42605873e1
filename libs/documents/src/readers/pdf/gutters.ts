import type { Span } from './spans.ts';

/** A strip of white that runs down between spans. */
export interface Gutter {
  left: number;
  right: number;
}

export const EVERYWHERE: Gutter[] = [{ left: -Infinity, right: Infinity }];

/** What is left of the strips once a row, sorted from the left, is set across them. */
export function narrow(strips: readonly Gutter[], row: readonly Span[]): Gutter[] {
  const narrowest = (row[0]?.size ?? 0) * 0.5;
  const kept: Gutter[] = [];
  let at = 0;
  for (const strip of strips) {
    let { left } = strip;
    for (let span = row[at]; span && span.left < strip.right; span = row[++at]) {
      if (span.left - left > narrowest) kept.push({ left, right: span.left });
      left = Math.max(left, span.right);
      if (span.right > strip.right) break;
    }
    if (strip.right - left > narrowest) kept.push({ left, right: strip.right });
  }
  return kept;
}

/** The strips that have text on both sides. */
export function inner(strips: readonly Gutter[]): Gutter[] {
  return strips.filter(({ left, right }) => Number.isFinite(right - left));
}

export function guttersOf(rows: readonly (readonly Span[])[]): Gutter[] {
  return inner(rows.reduce(narrow, EVERYWHERE));
}

export function crosses(span: Span, gutter: Gutter): boolean {
  return span.left < gutter.left + span.size / 2 && span.right > gutter.right - span.size / 2;
}
