import { plainText, sentences, type Span } from '@shirabe/language';
import { cut } from './cut.ts';
import type { Fence, Section } from './document.ts';
import type { Packable } from './pack.ts';

/** A sentence, or part of one that is too long: what passages are made of. */
export interface Piece extends Span, Packable {
  plain: string;
}

/** Pieces that may share passages. */
export interface Run {
  pieces: Piece[];
  /** The tokens that a passage has for them. */
  room: number;
  /** What a passage with this span repeats in front of its own text. */
  lead?: (span: Span) => string;
}

/** What cuts one section. */
export interface Cutter {
  text: string;
  /** The tokens that a passage has beside its title and headings. */
  capacity: number;
  count: (text: string) => number;
  /** Makes a piece of each span, or several of one that has more than `most` tokens. */
  cut: (spans: readonly Span[], most: number) => Piece[];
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

export function sizeOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { size }) => sum + size, 0);
}

/** Neighbours as one piece. */
export function joined(pieces: readonly Piece[]): Piece {
  return {
    start: pieces[0]?.start ?? 0,
    end: pieces.at(-1)?.end ?? 0,
    plain: pieces.map(({ plain }) => plain).join(' '),
    size: sizeOf(pieces),
    breakCost: 0,
  };
}

export function sentencesIn(text: string, { start, end }: Span): Span[] {
  return sentences(text.slice(start, end)).map((span) => ({
    start: start + span.start,
    end: start + span.end,
  }));
}

/** The lines that hold something, trimmed. */
export function linesIn(text: string, { start, end }: Span): Span[] {
  return Array.from(text.slice(start, end).matchAll(/\S[^\n]*/g), ({ 0: line, index }) => ({
    start: start + index,
    end: start + index + line.trimEnd().length,
  }));
}

/** A section's sentences, with its heading joined to the first so that it never stands alone. */
export function sentencesOf(text: string, { start, bodyStart, end }: Section): Span[] {
  const spans = sentencesIn(text, { start: bodyStart, end });
  const heading = text.slice(start, bodyStart).trimStart();
  if (heading) {
    const headingStart = bodyStart - heading.length;
    spans[0] = { start: headingStart, end: spans[0]?.end ?? headingStart + heading.trimEnd().length };
  }
  return spans;
}

/** `plainOf` gives a span as it is indexed. */
export function cutterOf(
  section: Section,
  plainOf: (span: Span) => string,
  given: Omit<Cutter, 'cut'>,
): Cutter {
  const { text, count } = given;

  function add(pieces: Piece[], span: Span, most: number, endsSentence: boolean): void {
    const length = span.end - span.start;
    const isShort = length <= most * CHARACTERS_PER_TOKEN;
    const plain = isShort ? plainOf(span) : '';
    const tokens = isShort ? count(plain) : length / 3;
    if (tokens > most) {
      const parts = cut(text, span, Math.ceil((length * most) / tokens / PARTS_PER_PASSAGE));
      if (parts.length > 1) {
        for (const part of parts) add(pieces, part, most, endsSentence && part.end === span.end);
        return;
      }
    }
    const lengthWithGap = span.end - (pieces.at(-1)?.end ?? span.start);
    pieces.push({
      ...span,
      plain,
      size: Math.min(most, Math.max(tokens, Math.ceil(lengthWithGap / CHARACTERS_PER_TOKEN))),
      breakCost: endsSentence ? breakCost(text, section, span, plain) : BREAK_COST.midSentence,
    });
  }

  return {
    ...given,
    cut(spans, most) {
      const pieces: Piece[] = [];
      for (const span of spans) add(pieces, span, most, true);
      return pieces;
    },
  };
}
