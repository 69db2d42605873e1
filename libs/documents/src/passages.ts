import type { Location } from '@shirabe/contracts';
import { contextWriter } from './context.ts';
import type { ReadDocument, Section } from './document.ts';
import { pack } from './pack.ts';
import { type Piece, piecesOf, plainSpan } from './pieces.ts';

export interface PassageDraft {
  /** Exactly the document's text at `location`. */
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

/** A heading with no body of its own joins the section after it. */
function* withBodies({ text, sections }: ReadDocument): Generator<Section> {
  let start: number | undefined;
  for (const section of sections) {
    start ??= section.start;
    if (section !== sections.at(-1) && !text.slice(section.bodyStart, section.end).trim()) continue;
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

  return [...withBodies(document)].flatMap((section) => {
    const context = contextOf(section.headings);
    const capacity = Math.max(1, window - context.tokens);
    const heading = section.headings.join(' > ') || null;

    function passagesOf(pieces: Piece[]): PassageDraft[] {
      const span = { start: pieces[0]?.start ?? 0, end: pieces.at(-1)?.end ?? 0 };
      const plain = plainSpan(document.text, section, span);
      // The pieces' counts add up to the passage's only if joining them made no new word.
      const isCounted = words(plain) === words(pieces.map((piece) => piece.plain).join(' '));
      if (!isCounted && count(plain) > capacity) {
        const half = Math.ceil(pieces.length / 2);
        return [pieces.slice(0, half), pieces.slice(half)].flatMap(passagesOf);
      }
      return [
        {
          text: document.text.slice(span.start, span.end),
          location: { ...span, heading, page: null, ...section.place },
          searchText: `${context.text}\n${plain}`.trim(),
        },
      ];
    }

    return pack(piecesOf(document.text, section, capacity, count), capacity).flatMap(passagesOf);
  });
}
