import { normalizeUnicode } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { CJK, isSameLine, joinSpans, least, MARKER, most, runsOf, startsInCjk } from './spans.ts';
import type { Layer, Span } from './spans.ts';

/** A piece of text as the page draws it. */
export interface Fragment {
  text: string;
  x: number;
  y: number;
  /** The direction in which it reads, in degrees anticlockwise from the right. */
  angle: number;
  length: number;
  size: number;
  font: string;
  isFixed: boolean;
}

export const DOWNWARDS = 270;

/** Radicals and the forms for vertical writing look like ordinary characters, but no search finds them. */
const LOOKALIKES = /[\u2e80-\u2fdf\ufe10-\ufe19\ufe30-\ufe48]/g;
/** Fonts map these kanji to radicals that Unicode gives no decomposition. */
const RADICALS = '⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲';
const KANJI = '母民虎西長青食骨鬼麦黄斉歯竜亀';
const SPACED_OUT = new RegExp(`[${CJK}](?: [${CJK}]){2,}`, 'gu');
const BESIDE_PUNCTUATION = /(?<=[、。，．）」』】・]) | (?=[、。，．（「『【・])/g;
/** TeX's older fonts draw an accent, then its letter. */
const ACCENTS: Record<string, string> = { '´': '\u0301', '¨': '\u0308', ˆ: '\u0302', '˜': '\u0303' };

function clean(text: string): string {
  return (
    text
      .replace(
        /([´¨ˆ˜])([aeiounAEIOUN])/g,
        (_, accent: string, letter: string) => letter + (ACCENTS[accent] ?? ''),
      )

      .replace(/[\p{Cc}\p{Co}\p{Cs}\ufffd\uffff]/gu, '')
      .replace(LOOKALIKES, (sign) => KANJI[RADICALS.indexOf(sign)] ?? sign.normalize('NFKC'))
      // The dots that lead the eye across a table of contents.
      .replace(/(?:\. ?){5,}/g, '… ')
      .replace(SPACED_OUT, (run) => run.replaceAll(' ', ''))
      .replace(BESIDE_PUNCTUATION, '')
      .trim()
  );
}

/** Browsers and word processors write vertically by placing upright characters one below another. */
function turnStacks(fragments: Fragment[]): Fragment[] {
  const isUpright = ({ text, angle }: Fragment): boolean => angle === 0 && [...text].length === 1;
  const stacks = runsOf(fragments, (above, below) => {
    const step = (above.y - below.y) / above.size;
    const isBelow = Math.abs(above.x - below.x) < above.size * 0.8 && step > 0.2 && step < 1.7;
    return isUpright(above) && isUpright(below) && isBelow;
  });
  // A table's column of single characters is set further apart than the characters of a line.
  const isLine = (stack: [Fragment, ...Fragment[]]): boolean =>
    stack.length > 2 &&
    stack.some(({ text }) => startsInCjk(text)) &&
    stack[0].y - least(stack, ({ y }) => y) < stack[0].size * (stack.length - 1) * 1.14;
  const inLines = stacks.filter(isLine).flat().length;
  const isVerticalPage = inLines * 2 > fragments.reduce((sum, { text }) => sum + text.length, 0);
  return stacks.flatMap((stack) => {
    if (!isLine(stack) && !(isVerticalPage && isUpright(stack[0]))) return stack;
    const x = least(stack, (one) => one.x) + stack[0].size * 0.12;
    return stack.map((one) => ({
      ...one,
      angle: DOWNWARDS,
      x,
      y: one.y + one.size * 0.88,
      length: one.size,
    }));
  });
}

function isOverprint(last: Span | undefined, span: Span): boolean {
  return (
    last?.text === span.text && isSameLine(last, span) && Math.abs(last.left - span.left) < span.size / 8
  );
}

/** Furigana are small kana just above the kanji that they spell, and would cut its sentence in two. */
function withoutFurigana(spans: Span[]): Span[] {
  const isKana = ({ text }: Span): boolean => /^[\u3041-\u30ff ]+$/.test(text);
  if (!spans.some(isKana)) return spans;
  const bases = Map.groupBy(spans, ({ baseline }) => Math.round(baseline / 8));
  return spans.filter((span) => {
    const isBase = (base: Span): boolean =>
      span.size < base.size * 0.62 &&
      base.baseline - span.baseline > base.size * 0.6 &&
      base.baseline - span.baseline < base.size * 1.4 &&
      span.left < base.right &&
      span.right > base.left;
    const band = Math.round(span.baseline / 8);
    return !isKana(span) || ![0, 1, 2, 3].some((below) => bases.get(band + below)?.some(isBase));
  });
}

/** Joins what is drawn in a row with no more than a word's gap between, and a bullet to its item. */
function phrases(spans: Span[]): Span[] {
  const gap = (last: Span, span: Span): number => (span.left - last.right) / Math.max(last.size, span.size);
  const follows = (last: Span, span: Span, widest: number): boolean =>
    isSameLine(last, span) && span.right > last.left && gap(last, span) < widest;
  const joined = runsOf(spans, (last, span) => follows(last, span, 0.7)).map(joinSpans);
  return runsOf(joined, (last, span) => {
    const isMarker = last.text !== '-' && MARKER.exec(last.text)?.[0] === last.text;
    return isMarker && follows(last, span, 2.5);
  }).map(joinSpans);
}

/** A page's text by direction of writing, the fullest first. `box` is the paper: left, bottom, right, top. */
export function layersOf(drawn: Fragment[], box: number[]): Layer[] {
  const fragments = drawn
    .map((fragment) => ({ ...fragment, text: normalizeUnicode(clean(fragment.text)) as string }))
    .filter(({ text }) => text);
  const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = box;
  const weight = ({ spans }: Layer): number => spans.reduce((sum, { text }) => sum + text.length, 0);
  return [...Map.groupBy(turnStacks(fragments), ({ angle }) => angle)]
    .map(([angle, group]) => {
      const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
      const spans = group
        .map(({ text, x, y, length, size, font, isFixed }, order): Span => {
          const left = x * cos + y * sin;
          return {
            text,
            left,
            right: left + length,
            baseline: x * sin - y * cos,
            size,
            font,
            isFixed,
            order,
          };
        })
        .filter((span, at, all) => !isOverprint(all[at - 1], span));
      const corners = [x0, x1].flatMap((x) => [y0, y1].map((y) => x * sin - y * cos));
      const [top, bottom] = [least(corners, Number), most(corners, Number)];
      return { spans: phrases(withoutFurigana(spans)), top, bottom };
    })
    .sort((a, b) => weight(b) - weight(a));
}
