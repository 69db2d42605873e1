import type { PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { DOWNWARDS, layersOf, type Fragment } from './layers.ts';
import type { Layer } from './spans.ts';
import { unmappedFonts } from './unmapped.ts';

export interface Page {
  number: number;
  layers: Layer[];
  characters: number;
  /** Why its text, or a notable part of it, is left out. */
  fault?: 'unmapped' | 'damaged';
}

/** More than the odd symbol or formula. */
const NOTABLE_SHARE = 0.15;
const SHORTEST_PHRASE = 10;
const FIELD_SIZE = 10;
/** The text layer of a scan is often a little askew. */
const ANGLE_STEP = 15;

async function drawnText(page: PDFPageProxy): Promise<Fragment[]> {
  const { items, styles } = await page.getTextContent({ disableNormalization: true });
  return items.flatMap((item) => {
    if (!('str' in item) || !item.str.trim()) return [];
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = item.transform as number[];
    const isVertical = styles[item.fontName]?.vertical;
    const turn = Math.round((Math.atan2(b, a) * 180) / Math.PI / ANGLE_STEP) * ANGLE_STEP;
    // The height across the baseline, which slanting a font leaves alone.
    const size = Math.abs(a * d - b * c) / Math.hypot(a, b) || 1;
    return {
      // Word's bullets are in the private area of the Symbol and Wingdings fonts.
      text: item.str.replace(/^[\uf000-\uf0ff](?= |$)/, '•'),
      // A vertical font's origin is in the middle of its line.
      x: isVertical && turn === 0 ? x - size * 0.38 : x,
      y,
      angle: (turn + (isVertical ? DOWNWARDS : 360) + 360) % 360,
      length: isVertical ? item.height : item.width,
      size,
      font: item.fontName,
      isFixed: styles[item.fontName]?.fontFamily === 'monospace',
    };
  });
}

/** What was typed into a form is kept apart from the page's own text. */
async function filledFields(page: PDFPageProxy): Promise<Fragment[]> {
  const annotations = (await page.getAnnotations()) as {
    fieldType?: string;
    fieldValue?: string | string[] | null;
    hidden?: boolean;
    password?: boolean;
    rect: number[];
  }[];
  return annotations.flatMap(({ fieldType, fieldValue, hidden, password, rect }) => {
    if ((fieldType !== 'Tx' && fieldType !== 'Ch') || !fieldValue || hidden || password) return [];
    const [x = 0, low = 0, right = 0, high = 0] = rect;
    const text = [fieldValue].flat().join(', ').replace(/\s+/g, ' ');
    const y = Math.max((low + high - FIELD_SIZE) / 2, high - FIELD_SIZE * 1.5);
    return { text, x, y, angle: 0, length: right - x, size: FIELD_SIZE, font: 'field', isFixed: false };
  });
}

export async function readPage(page: PDFPageProxy, hasForm: boolean): Promise<Page> {
  const drawn = [...(await drawnText(page)), ...(hasForm ? await filledFields(page) : [])];
  page.cleanup();
  const unmapped = unmappedFonts(drawn);
  const readable = drawn.filter(({ font }) => !unmapped.has(font));
  const hadWords = drawn.some(({ font, text }) => unmapped.has(font) && text.length >= SHORTEST_PHRASE);
  const count = (fragments: Fragment[]): number => fragments.reduce((sum, { text }) => sum + text.length, 0);
  return {
    number: page.pageNumber,
    layers: layersOf(readable, page.view),
    characters: count(readable),
    fault: hadWords || count(readable) < count(drawn) * (1 - NOTABLE_SHARE) ? 'unmapped' : undefined,
  };
}
