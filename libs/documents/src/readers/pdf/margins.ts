import type { Page } from './page.ts';
import { bottom, most, rowsOf, top, type Layer, type Row, type Span } from './spans.ts';

/** A row of text in a page's top or bottom margin. */
interface Candidate {
  page: number;
  layer: Layer;
  row: Span[];
  text: string;
  /** It is a running line if other pages have one with the same key. */
  keys: string[];
}

const MARGIN_SHARE = 0.2;
const MOST_ROWS = 3;
const PAGE_NUMBER =
  /^[-–—([ ]*(?:page |p\. ?)?(?:(\d{1,5})|[ivx]{1,6})(?: ?(?:\/|of) ?\d+)?(?: ?(?:ページ|頁))?[-–—)\] ]*$/i;

/** The outermost rows, as far as a gap sets them off from the rest. `rows` start at the paper's edge. */
function setOff(rows: Row[], edge: number, depth: number): Span[][] {
  let count = 0;
  for (const [at, [span]] of rows.slice(0, MOST_ROWS).entries()) {
    if (Math.abs(span.baseline - edge) > depth) break;
    const next = rows[at + 1]?.[0];
    if (!next || Math.max(top(next) - bottom(span), top(span) - bottom(next)) > span.size * 0.9)
      count = at + 1;
  }
  return rows.slice(0, count);
}

function keysOf(row: Span[], text: string, page: number): string[] {
  // Among words, a number that runs ahead of the pages counts something else, such as invoices.
  const numbers = [...text.slice(0, 200).matchAll(/\d+/g)].filter(
    ([digits]) => Number(digits) <= page || PAGE_NUMBER.test(text),
  );
  const counted = numbers.map(
    ({ 0: digits, index }) =>
      `${text.slice(0, index)}{${Number(digits) - page}}${text.slice(index + digits.length)}`,
  );
  // A book's header changes with the chapter, but has the page's number at one end.
  const ends = [row.slice(0, 2), row.slice(-2).reverse()].flatMap(([end, next]) =>
    end &&
    next &&
    /^\d+$/.test(end.text) &&
    Math.max(next.left - end.right, end.left - next.right) > end.size * 6
      ? [`{${Number(end.text) - page}}`]
      : [],
  );
  return [text, ...counted, ...ends].map((key) => `${Math.round((row[0]?.baseline ?? 0) / 4)} ${key}`);
}

function candidatesOf({ number: page, layers }: Page, bodySize: number): Candidate[] {
  return layers.flatMap((layer, at) => {
    const rows = rowsOf(layer.spans);
    const depth = (layer.bottom - layer.top) * MARGIN_SHARE;
    const isStamp = at > 0 && rows.length === 1;
    const outer = new Set([
      ...setOff(rows, layer.top, depth),
      ...setOff(rows.toReversed(), layer.bottom, depth),
    ]);
    // Large type is a heading, and a row of many cells is the header of a table that goes on.
    const isSmall = (row: Span[]): boolean =>
      row.length <= 3 && most(row, ({ size }) => size) < bodySize * 1.15;
    return (isStamp ? rows : [...outer].filter(isSmall)).map((row) => {
      const text = row.map((span) => span.text).join(' ');
      return { page, layer, row, text, keys: keysOf(row, text, page) };
    });
  });
}

/** Takes out page numbers, and keeps a running header, footer or watermark only where it first appears. */
export function dropRunningLines(pages: Page[], bodySize: number): void {
  const candidates = pages.flatMap((page) => candidatesOf(page, bodySize));
  const pagesByKey = new Map<string, Set<number>>();
  for (const { page, keys } of candidates)
    for (const key of keys) pagesByKey.set(key, (pagesByKey.get(key) ?? new Set()).add(page));

  const enough = pages.length > 4 ? 3 : 2;
  const seen = new Set<string>();
  const raised: Layer[] = [];
  for (const { page, layer, row, text, keys } of candidates) {
    const repeated = keys.filter((key) => (pagesByKey.get(key)?.size ?? 0) >= enough);
    const number = PAGE_NUMBER.exec(text);
    const isNumber = number !== null && (repeated.length > 0 || Number(number[1] ?? page) === page);
    const layers = pages[page - 1]?.layers ?? [];
    const isAlone = layers.every((other) => other.spans.every((span) => row.includes(span)));
    const isDropped = isNumber || (!isAlone && repeated.some((key) => seen.has(key)));
    // Left at the foot of the first page, it would cut the sentence that runs on to the second.
    const isRaised = !isDropped && page === 1 && repeated.length > 0 && layer === layers[0];
    if (isDropped || isRaised) layer.spans = layer.spans.filter((span) => !row.includes(span));
    if (isRaised) raised.push({ ...layer, spans: row });
    for (const key of repeated) seen.add(key);
  }
  pages[0]?.layers.unshift(...raised);
}
