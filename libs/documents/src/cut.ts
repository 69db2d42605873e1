import type { Span } from '@shirabe/language';

/** Places to cut after, best first. */
const BREAKS = [/\n/g, /[,;:]\s|[、，；]/g, /\s/g, /[,;/&|]/g];

function characterBoundary(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

/** The best place to cut in the second half of the text from `start` to `limit`. */
function cutPoint(text: string, start: number, limit: number): number {
  const from = Math.ceil((start + limit) / 2);
  const stretch = text.slice(from, limit);
  for (const pattern of BREAKS) {
    const last = [...stretch.matchAll(pattern)].at(-1);
    if (last) return from + last.index + last[0].length;
  }
  return characterBoundary(text, limit);
}

/** At most `length` code units from the start of the text, ending at a break where there is one. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, cutPoint(text, 0, length)).trimEnd();
}

/** Cuts a span into trimmed parts of at most `length` code units, or of one character. */
export function cut(text: string, span: Span, length: number): Span[] {
  const parts: Span[] = [];
  for (let start = span.start; start < span.end;) {
    const best = start + length < span.end ? cutPoint(text, start, start + length) : span.end;
    const end = best > start ? best : start + 2;
    const part = text.slice(start, end).trimStart();
    if (part) parts.push({ start: end - part.length, end: end - part.length + part.trimEnd().length });
    start = end;
  }
  return parts;
}
