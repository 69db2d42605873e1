import { ShirabeError } from '@shirabe/contracts';
import { OPS, type PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import type { Warning } from '../../document.ts';
import { asBuffer, corrupt } from '../office/signature.ts';
import type { Page } from './page.ts';
import { runsOf } from './spans.ts';

const RANGES_SHOWN = 50;
const OCR = 'Run OCR on it, with a tool such as OCRmyPDF, and add the result.';

/** Such as "pages 2, 5–9". */
function listed(pages: Page[]): string {
  const ranges = runsOf(pages, (last, page) => page.number === last.number + 1).map((run) =>
    run.length > 1 ? `${run[0].number}–${run[0].number + run.length - 1}` : run[0].number,
  );
  const rest = ranges.length > RANGES_SHOWN ? ` and others, ${pages.length} in all` : '';
  return `${pages.length > 1 ? 'pages' : 'page'} ${ranges.slice(0, RANGES_SHOWN).join(', ')}${rest}`;
}

/** Tells which pages of a readable PDF gave nothing, or not everything. */
export function warningsOf(pages: Page[], blank: Page[]): Warning[] {
  const warn = (code: string, concerned: Page[], detail: (list: string) => string): Warning[] =>
    concerned.length > 0 ? [{ code, detail: detail(listed(concerned)) }] : [];
  return [
    ...warn(
      'pages_without_text',
      blank.filter(({ fault }) => !fault),
      (list) => `There is no text on ${list}. If that is a scan, run OCR on the file and add it again.`,
    ),
    ...warn(
      'unmapped_text',
      pages.filter(({ fault }) => fault === 'unmapped'),
      (list) => `Text on ${list} is in a font with no Unicode mapping, and was left out. ${OCR}`,
    ),
    ...warn(
      'damaged_pages',
      pages.filter(({ fault }) => fault === 'damaged'),
      (list) => `The file is damaged on ${list}, which could not be read. Export it again.`,
    ),
  ];
}

/** A picture is a stream of its own, so its type is never compressed or encrypted. Outlined text is many paths. */
async function showsSomething(pdf: PDFDocumentProxy, bytes: Uint8Array): Promise<boolean> {
  if (/\/Subtype\s*\/Image/.test(asBuffer(bytes).toString('latin1'))) return true;
  const { fnArray } = await (await pdf.getPage(1)).getOperatorList();
  return fnArray.filter((operation) => operation === OPS.constructPath).length > 10;
}

export async function whyNoText(
  pdf: PDFDocumentProxy,
  pages: Page[],
  bytes: Uint8Array,
): Promise<ShirabeError> {
  if (pages.some(({ fault }) => fault === 'damaged')) return corrupt('its pages cannot be read');
  if (pages.some(({ fault }) => fault === 'unmapped')) {
    const detail = `The PDF's fonts have no Unicode mapping, so its text would be garbage. ${OCR}`;
    return new ShirabeError('unreadable_document', detail);
  }
  if (pages.length > 0 && (await showsSomething(pdf, bytes)))
    return new ShirabeError(
      'scanned_document',
      `The PDF is scanned or image only: it has no text layer. ${OCR}`,
    );
  return new ShirabeError(
    'empty_document',
    'The PDF is empty: its pages hold no text. Leave it out, or copy it again if it was damaged.',
  );
}
