import { isDeepStrictEqual } from 'node:util';
import type { Location } from '@shirabe/contracts';
import { plainText, type Span } from '@shirabe/language';
import { contextWriter } from './context.ts';
import type { ReadDocument, Section } from './document.ts';
import { locator } from './locate.ts';
import { pack } from './pack.ts';
import { cutterOf, type Piece, plainSpan, type Run } from './pieces.ts';
import { codeRun, proseRuns } from './runs.ts';

export interface PassageDraft {
  /** Ends with exactly the document's text at `location`. Before that, rows repeat their header and code opens a fence. */
  text: string;
  location: Location;
  /** What is embedded and indexed: the title and headings on one line, then the passage as plain text. */
  searchText: string;
}

export interface SplitOptions {
  title: string;
  /** The most that `countTokens` may give for a passage's `searchText`. */
  maxTokens: number;
  /** As with WordPiece, white space must part tokens and count for none. Special tokens may be included. */
  countTokens: (text: string) => number;
}

const CONTEXT_SHARE = 1 / 4;

/** A heading with no body of its own joins the section after it, if that is in the same place. */
function* withBodies({ text, sections }: ReadDocument): Generator<Section> {
  let start: number | undefined;
  for (const [at, section] of sections.entries()) {
    start ??= section.start;
    const goesOn = isDeepStrictEqual(section.place, sections[at + 1]?.place);
    if (goesOn && !text.slice(section.bodyStart, section.end).trim()) continue;
    yield { ...section, start };
    start = undefined;
  }
}

function words(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Splits a document into passages that fit an embedding model's window, follow its headings and lose no text. */
export function splitPassages(document: ReadDocument, options: SplitOptions): PassageDraft[] {
  const specialTokens = options.countTokens('');
  const count = (text: string): number => (text ? options.countTokens(text) - specialTokens : 0);
  const window = options.maxTokens - specialTokens;
  const contextOf = contextWriter(options.title, Math.floor(window * CONTEXT_SHARE), count);

  const { text, isCode } = document;
  const locate = locator(document);

  return [...withBodies(document)].flatMap((section) => {
    const context = contextOf(section.headings);
    const capacity = Math.max(1, window - context.tokens);
    const plainOf = (span: Span): string =>
      isCode ? text.slice(span.start, span.end) : plainSpan(text, section, span);
    const cutter = cutterOf(section, plainOf, { text, capacity, count });

    function passagesOf(pieces: Piece[], run: Run): PassageDraft[] {
      const span = { start: pieces[0]?.start ?? 0, end: pieces.at(-1)?.end ?? 0 };
      const lead = run.lead?.(span) ?? '';
      const whole = lead + text.slice(span.start, span.end);
      let plain = lead && !isCode ? plainText(whole) : plainOf(span);
      // The pieces' counts add up to the passage's only if joining them made no new word.
      const isCounted = words(plain) === words(pieces.map((piece) => piece.plain).join(' '));
      if (!isCounted && count(plain) > capacity) {
        const half = Math.ceil(pieces.length / 2);
        if (pieces.length > 1)
          return [pieces.slice(0, half), pieces.slice(half)].flatMap((some) => passagesOf(some, run));
        plain = pieces[0]?.plain ?? '';
      }
      return [
        { text: whole, location: locate(section, span), searchText: `${context.text}\n${plain}`.trim() },
      ];
    }

    const runs = isCode ? [codeRun(cutter, section)] : proseRuns(cutter, section);
    return runs.flatMap((run) => pack(run.pieces, run.room).flatMap((pieces) => passagesOf(pieces, run)));
  });
}
