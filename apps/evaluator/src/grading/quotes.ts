import type { Support } from '@shirabe/contracts';
import { flatten, type Source, supportOf } from './sources.ts';

const INSIDE_A_WORD = /^(?:\w\w|\d[.,]\d|[〇一二三四五六七八九十百千万０-９]{2})/;
const NEGATION_BEFORE = /(?:\b(?:not?|never|cannot|without)|n't) $|[不非未無]$/i;
const NEGATION_AFTER = /^\p{sc=Hiragana}{0,8}(?:ない|ません)/u;
const MOST_TRIES = 20;

/** Where `quote` stands in `text`, unless it is cut out of a word, a number or a negation. */
function locate(quote: string, text: string): { start: number; end: number } | undefined {
  let start = text.indexOf(quote);
  for (let tries = 0; start >= 0 && tries < MOST_TRIES; tries++) {
    const end = start + quote.length;
    const before = text.slice(Math.max(0, start - 10), start);
    const after = text.slice(end, end + 12);
    const isCut =
      (start > 0 && INSIDE_A_WORD.test(before.slice(-1) + quote.slice(0, 1))) ||
      (/\d[.,]$/.test(before) && /^\d/.test(quote)) ||
      INSIDE_A_WORD.test(quote.slice(-1) + after) ||
      (/\d\.$/.test(quote) && /^\d/.test(after)) ||
      NEGATION_BEFORE.test(before) ||
      (!/[。！？]$/.test(quote) && NEGATION_AFTER.test(after));
    if (!isCut) return { start, end };
    start = text.indexOf(quote, start + 1);
  }
  return undefined;
}

/** The sentences that hold a claim word for word, as written or as plain text. */
export function findQuote(written: string, plain: string, sources: readonly Source[]): Support[] | undefined {
  for (const { index, text, sentences, flat } of sources) {
    // A row or a line stands alone, whatever the one before it ends with.
    const whole = sentences.find(
      (one) => one.kind !== 'sentence' && (one.text === plain || one.text === written),
    );
    if (whole) return supportOf([whole]);
    const exact = locate(written, text);
    if (exact) {
      const around = sentences.filter(({ start, end }) => start < exact.end && end > exact.start);
      return supportOf([{ source: index, ...exact }, ...around]);
    }
    for (const quote of new Set([flatten(written), plain])) {
      const found = quote ? locate(quote, flat.text) : undefined;
      if (!found) continue;
      return supportOf(
        sentences.filter(
          (_, at) => (flat.ends[at - 1] ?? 0) < found.end && (flat.ends[at] ?? 0) > found.start,
        ),
      );
    }
  }
  return undefined;
}
