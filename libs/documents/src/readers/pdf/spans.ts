/** Text on one baseline, in a frame turned so that it reads to the right and the next line is below. */
export interface Span {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  font: string;
  /** In a typewriter font, as code is. */
  isFixed: boolean;
  /** Its place in the order in which the page was drawn. */
  order: number;
}

export type Row = [Span, ...Span[]];

/** What a page has in one direction of writing, and where the paper starts and ends in that frame. */
export interface Layer {
  spans: Span[];
  top: number;
  bottom: number;
}

export const CJK = '\\u3000-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff\\uff00-\\uffef\\u{20000}-\\u{3ffff}';
const ENDS_IN_CJK = new RegExp(`[${CJK}]$`, 'u');
const STARTS_IN_CJK = new RegExp(`^[${CJK}]`, 'u');

export const endsInCjk = (text: string): boolean => ENDS_IN_CJK.test(text.slice(-2));
export const startsInCjk = (text: string): boolean => STARTS_IN_CJK.test(text);

/** A bullet, or the number of an item. */
export const MARKER =
  /^(?:[•◦▪■□●○◆◇▶►➢✓‣·・※*–-]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\[\d{1,3}\]|（\d+）|[①-⑳])/u;

export function isItem({ text }: Span): boolean {
  const marker = MARKER.exec(text)?.[0];
  return marker !== undefined && (text[marker.length] === ' ' || startsInCjk(text.slice(marker.length)));
}

export const isLong = (span: Span): boolean => span.right - span.left > span.size * 15;

/** About as long as the cells of a table, and not as lines of text. */
export function areShort(spans: readonly Span[]): boolean {
  return spans.reduce((sum, span) => sum + (span.right - span.left) / span.size, 0) < spans.length * 8;
}

export const top = (span: Span): number => span.baseline - span.size * 0.75;
export const bottom = (span: Span): number => span.baseline + span.size * 0.2;

export function least<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((found, item) => Math.min(found, measure(item)), Infinity);
}

export function most<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((found, item) => Math.max(found, measure(item)), -Infinity);
}

/** The value that most of the text has. */
export function usual<Value>(spans: readonly Span[], of: (span: Span) => Value): Value | undefined {
  const weights = new Map<Value, number>();
  for (const span of spans) weights.set(of(span), (weights.get(of(span)) ?? 0) + span.text.length);
  return [...weights].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function usualSize(spans: readonly Span[]): number {
  return usual(spans, ({ size }) => Math.round(size * 2) / 2) ?? 0;
}

/** Loose enough for a superscript. */
export function isSameLine(a: Span, b: Span): boolean {
  return Math.abs(a.baseline - b.baseline) < Math.max(a.size, b.size) * 0.55;
}

/** Cuts a list wherever an item doesn't belong with the one before it. */
export function runsOf<T>(items: readonly T[], belongs: (last: T, item: T) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && belongs(run.at(-1) as T, item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

export function inDrawnOrder(rows: readonly Row[]): Span[] {
  return rows.flat().sort((a, b) => a.order - b.order);
}

function separator(before: Span, after: Span): string {
  const gap = (after.left - before.right) / Math.max(before.size, after.size);
  // Typesetting opens small gaps in Japanese, above all beside Latin letters, that are no spaces.
  const cjkSides = Number(endsInCjk(before.text)) + Number(startsInCjk(after.text));
  return gap > ([0.12, 0.3, 0.6][cjkSides] ?? 0) || after.right < before.left ? ' ' : '';
}

/** Neighbours on a line as one span. */
export function joinSpans(spans: Row): Span {
  if (spans.length === 1) return spans[0];
  const main = spans.reduce((longest, span) => (span.text.length > longest.text.length ? span : longest));
  const parts = spans.map((span, at) => (at > 0 ? separator(spans[at - 1] ?? span, span) : '') + span.text);
  return {
    ...main,
    text: parts.join(''),
    left: least(spans, ({ left }) => left),
    right: most(spans, ({ right }) => right),
    order: spans[0].order,
  };
}

/** From top to bottom, each from left to right. Two spans in one row are side by side on the page. */
export function rowsOf(spans: readonly Span[]): Row[] {
  const rows: Row[] = [];
  for (const span of spans.toSorted((a, b) => a.baseline - b.baseline)) {
    const row = rows.at(-1);
    if (row && span.baseline - row[0].baseline < Math.min(span.size, row[0].size) * 0.7) row.push(span);
    else rows.push([span]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}
