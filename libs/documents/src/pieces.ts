import { plainText, sentences, type Span } from '@shirabe/language';
import { cut } from './cut.ts';
import type { Fence, Section } from './document.ts';
import type { Packable } from './pack.ts';

/** A sentence, or part of one that is too long: what passages are made of. */
export interface Piece extends Span, Packable {
  plain: string;
}

/** Tokens alone don't bound a passage: link targets count for none, and WordPiece takes an endless word for one. */
const CHARACTERS_PER_TOKEN = 12;
/** A long sentence is cut finer than it must be, so that its parts can be shared out evenly. */
const PARTS_PER_PASSAGE = 3;

const BREAK_COST = { paragraph: 0, line: 0.08, sentence: 0.15, code: 0.25, leadIn: 0.4, midSentence: 0.5 };

/** The fence that was opened before an offset and is still open there. */
function fenceAround(fences: readonly Fence[], at: number): Fence | undefined {
  let [low, high] = [0, fences.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((fences[middle]?.end ?? Infinity) <= at) low = middle + 1;
    else high = middle;
  }
  const fence = fences[low];
  return fence && fence.start < at ? fence : undefined;
}

/** A span as a person reads it. One that starts in the middle of code has its fence opened again. */
export function plainSpan(text: string, section: Section, { start, end }: Span): string {
  const source = text.slice(start, end);
  const fence = fenceAround(section.fences, start);
  // The opening line's indent or list mark may come before the span.
  const isOpening = fence && start - fence.start < 100 && !/[`~]/.test(text.slice(fence.start, start));
  return plainText(fence && !isOpening ? `${fence.mark}\n${source}` : source);
}

function breakCost(text: string, section: Section, { end }: Span, plain: string): number {
  if (fenceAround(section.fences, end + 1)) return BREAK_COST.code;
  if (/[:：]$/.test(plain) || (plain.length < 40 && !/[.!?。！？:]/.test(plain))) return BREAK_COST.leadIn;
  const gap = text.slice(end, end + 8);
  if (/^ *\n *\n/.test(gap)) return BREAK_COST.paragraph;
  return /^ *\n/.test(gap) ? BREAK_COST.line : BREAK_COST.sentence;
}

/** A section's sentences, with its heading joined to the first so that it never stands alone. */
function sentencesOf(text: string, { start, bodyStart, end }: Section): Span[] {
  const spans = sentences(text.slice(bodyStart, end)).map((span) => ({
    start: bodyStart + span.start,
    end: bodyStart + span.end,
  }));
  const heading = text.slice(start, bodyStart).trimStart();
  if (heading) {
    const headingStart = bodyStart - heading.length;
    spans[0] = { start: headingStart, end: spans[0]?.end ?? headingStart + heading.trimEnd().length };
  }
  return spans;
}

/** Cuts a section into pieces of at most `capacity` tokens. */
export function piecesOf(
  text: string,
  section: Section,
  capacity: number,
  count: (text: string) => number,
): Piece[] {
  const pieces: Piece[] = [];

  function add(span: Span, endsSentence: boolean): void {
    const length = span.end - span.start;
    const isShort = length <= capacity * CHARACTERS_PER_TOKEN;
    const plain = isShort ? plainSpan(text, section, span) : '';
    const tokens = isShort ? count(plain) : length / 3;
    if (tokens > capacity) {
      const parts = cut(text, span, Math.ceil((length * capacity) / tokens / PARTS_PER_PASSAGE));
      if (parts.length > 1) {
        for (const part of parts) add(part, endsSentence && part.end === span.end);
        return;
      }
    }
    const lengthWithGap = span.end - (pieces.at(-1)?.end ?? span.start);
    pieces.push({
      ...span,
      plain,
      size: Math.min(capacity, Math.max(tokens, Math.ceil(lengthWithGap / CHARACTERS_PER_TOKEN))),
      breakCost: endsSentence ? breakCost(text, section, span, plain) : BREAK_COST.midSentence,
    });
  }

  for (const sentence of sentencesOf(text, section)) add(sentence, true);
  return pieces;
}
