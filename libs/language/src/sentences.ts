import { isFullStop } from './full-stops.ts';
import { JAPANESE } from './language.ts';
import { isWrapped } from './line-breaks.ts';
import { MARKER } from './markers.ts';

/** Offsets in UTF-16 code units; `end` is not included. */
export interface Span {
  start: number;
  end: number;
}

const OPENING = '([（「『';
const CLOSING = ')]）」』';
/** A bracket left open for this long was never going to close. */
const LONGEST_ASIDE = 300;
const LOOK = 40;

const BRACKET_OR_STOP = /[([（「『)\]）」』]|[.!?。．！？｡]+/g;
const TRAILER = new RegExp(`(?:["'”’*_]|\\\\?[)\\]）」』]){0,6}(?:\\s?${MARKER}(?!\\()[,.。]?){0,30}`, 'y');
const UNFINISHED_MARKER = /^[[［【][\d０-９,;，、 –−~〜～-]*$/;
const STRAY_QUOTE = /^"(?:[\s.,]|$)/;
const japanese = new RegExp(`[${JAPANESE}]`, 'u');

/** The runs of lines that a sentence may flow across. */
function* blocks(text: string): Generator<Span> {
  let start = 0;
  let at = 0;
  let previous: string | undefined;
  for (const line of text.split('\n')) {
    // A quote mark that ends the text may yet be followed by the rest of the sentence.
    const isUndecided = at + line.length === text.length && /^[> ]+$/.test(line);
    if (previous !== undefined && !isUndecided && !isWrapped(previous, line)) {
      yield { start, end: at };
      start = at;
    }
    previous = line;
    at += line.length + 1;
  }
  yield { start, end: text.length };
}

function endsSentence(before: string, stop: string, trailer: string, gap: boolean, after: string): boolean {
  if (UNFINISHED_MARKER.test(after) || STRAY_QUOTE.test(after)) return false;
  if (/[。｡！？]/.test(stop)) return true;
  if (stop === '．') return !/[\d０-９Ａ-Ｚ]$/.test(before);
  if (!gap) return japanese.test(before.slice(-1)) && japanese.test(after.charAt(0)) && stop !== '.';
  return stop === '.' && !trailer
    ? isFullStop(before, after)
    : !/^[\p{Ll}(]/u.test(after) || /\d/.test(trailer);
}

/** Where each sentence of a block ends, but for the last. */
function* sentenceEnds(block: string): Generator<number> {
  let start = 0;
  let open: number[] = [];
  let consumed = 0;
  for (const { 0: found, index } of block.matchAll(BRACKET_OR_STOP)) {
    if (index < consumed) continue;
    if (index - (open[0] ?? index) > LONGEST_ASIDE) open = [];
    if (OPENING.includes(found)) open.push(index);
    else if (CLOSING.includes(found)) open.pop();
    else {
      TRAILER.lastIndex = index + found.length;
      const trailer = TRAILER.exec(block)?.[0] ?? '';
      consumed = index + found.length + trailer.length;
      const openedAt = open[0];
      for (const character of trailer) {
        if (OPENING.includes(character)) open.push(index);
        else if (CLOSING.includes(character)) open.pop();
      }
      const rest = block.slice(consumed).trimStart();
      if (open.length > 0 || !rest) continue;
      const gap = rest.length < block.length - consumed;
      // 「止めて。」と言った goes on after its quotation.
      if (openedAt !== undefined && !gap && !/^[「『]/.test(rest)) continue;
      const before = block.slice(Math.max(start, index - LOOK), index);
      if (!endsSentence(before, found, trailer, gap, rest.slice(0, LOOK))) continue;
      start = consumed;
      yield consumed;
    }
  }
}

/**
 * The sentences of English or Japanese text, trimmed and in order, which together hold every character but space.
 * Adding to the end of the text changes no span but the last, so a streamed answer can be split as it grows.
 */
export function sentences(text: string): Span[] {
  const spans: Span[] = [];
  for (const { start: offset, end: blockEnd } of blocks(text)) {
    const block = text.slice(offset, blockEnd);
    let from = 0;
    for (const to of [...sentenceEnds(block), block.length]) {
      const sentence = block.slice(from, to).trimStart();
      const start = offset + to - sentence.length;
      if (sentence) spans.push({ start, end: start + sentence.trimEnd().length });
      from = to;
    }
  }
  return spans;
}
