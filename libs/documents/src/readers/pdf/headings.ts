import type { PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import type { Paragraph } from './paragraphs.ts';
import { usualSize } from './spans.ts';

export interface Bookmark {
  title: string;
  level: number;
  page: number;
}

export interface Body {
  size: number;
  font: string | undefined;
}

type Outline = Awaited<ReturnType<PDFDocumentProxy['getOutline']>>;

const LONGEST = 160;
const LARGER = 1.12;
const NUMBERED = /^(?:(\d{1,2}(?:\.\d{1,2})*)\.? +\p{L}|[IVX]{1,4}\. \p{Lu}{3}|第.{1,4}[章節])/u;
const LABEL = /^(?:chapter|section|part|appendix|第)?[\divx]*[a-z章節部]?\d*$/;

async function pageOf(pdf: PDFDocumentProxy, dest: string | unknown[] | null): Promise<number> {
  const [target] = ((typeof dest === 'string' ? await pdf.getDestination(dest) : dest) ?? []) as unknown[];
  return (
    1 + (typeof target === 'number' ? target : await pdf.getPageIndex(target as { num: number; gen: number }))
  );
}

export async function bookmarksOf(pdf: PDFDocumentProxy): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  async function visit(items: Outline | null, level: number): Promise<void> {
    for (const { title, dest, items: below } of items ?? []) {
      // A bookmark may lead nowhere, or to another file.
      const page = await pageOf(pdf, dest).catch(() => undefined);
      if (page) bookmarks.push({ title, level, page });
      await visit(below as Outline, level + 1);
    }
  }
  await visit(await pdf.getOutline(), 1);
  return bookmarks;
}

function letters(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

function isShort({ text, lines }: Paragraph): boolean {
  return lines.length <= 3 && text.length <= LONGEST && /\p{L}/u.test(text) && !text.includes('… ');
}

function byBookmarks(pages: Paragraph[][], bookmarks: Bookmark[]): Map<Paragraph, number> {
  const levels = new Map<Paragraph, number>();
  for (const [page, marks] of Map.groupBy(bookmarks, (bookmark) => bookmark.page)) {
    const candidates = (pages[page - 1] ?? [])
      .filter(isShort)
      .sort((a, b) => usualSize(b.lines) - usualSize(a.lines))
      .map((paragraph) => ({ paragraph, key: letters(paragraph.text) }));
    for (const { title, level } of marks) {
      const wanted = letters(title);
      // Either may have a number that the other lacks.
      const extendsBy = (long: string, short: string): boolean =>
        short !== '' && long.endsWith(short) && LABEL.test(long.slice(0, -short.length));
      const found = candidates.find(
        ({ paragraph, key }) => !levels.has(paragraph) && (extendsBy(key, wanted) || extendsBy(wanted, key)),
      );
      if (found) levels.set(found.paragraph, level);
    }
  }
  return levels;
}

function byType(pages: Paragraph[][], body: Body): Map<Paragraph, number> {
  const short = pages.flat().filter((paragraph) => isShort(paragraph) && !/[.,;。、]$/.test(paragraph.text));
  const large = short.filter(({ lines }) => lines.every(({ size }) => size >= body.size * LARGER));
  const sizes = [...new Set(large.map(({ lines }) => usualSize(lines)))].sort((a, b) => b - a);
  const levels = new Map(
    large.map((paragraph) => [paragraph, sizes.indexOf(usualSize(paragraph.lines)) + 1]),
  );
  for (const paragraph of short) {
    // The lowest headings are often the size of the text, and only numbered, and bold or in capitals.
    const [line, second = line, third] = paragraph.lines;
    const number = NUMBERED.exec(paragraph.text);
    const isSetApart = line.font !== body.font ? line.size > body.size - 1.5 : /^[IVX]/.test(line.text);
    if (
      number &&
      !third &&
      second.font === line.font &&
      !levels.has(paragraph) &&
      isSetApart &&
      !line.isFixed
    )
      levels.set(paragraph, sizes.length + (number[1]?.split('.').length ?? 1));
  }
  return levels;
}

/** The level of each paragraph that is a heading: by the bookmarks if they name the text's own, or else by its type. */
export function headingLevels(
  pages: Paragraph[][],
  bookmarks: Bookmark[],
  body: Body,
): Map<Paragraph, number> {
  const marked = byBookmarks(pages, bookmarks);
  return marked.size > 1 && marked.size * 2 >= bookmarks.length ? marked : byType(pages, body);
}

/** The first page's largest text, if nothing else in the document's opening is as large. */
export function printedTitle(first: Paragraph[], body: Body): string | undefined {
  const [largest, second] = first.filter(isShort).sort((a, b) => usualSize(b.lines) - usualSize(a.lines));
  const size = usualSize(largest?.lines ?? []);
  const standsOut = size >= body.size * LARGER && size > usualSize(second?.lines ?? []);
  return standsOut && !NUMBERED.test(largest?.text ?? '') ? largest?.text : undefined;
}
