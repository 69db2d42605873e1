import { sentences, type Span } from './sentences.ts';

export interface CodePart extends Span {
  kind: 'code' | 'comment';
  /** On one line, and without a comment's marks. */
  text: string;
}

const OPENING = /^(`{3,})[^`\n]*\n/;
const COMMENT_MARK = /^\s*(?:\/\/[/!]?|\/\*+|\*(?=\s|\/|$)|(?:#+|--|;+)(?=\s|$))/;
const DOCSTRING = /^\s*r?("""|''')/;
const CLOSING_MARK = /(?:\*\/|"""|''')\s*$/;
/** A longer line is data that holds prose, or was written by a program. */
const LONGEST_LINE = 300;

/** Where the code starts in a text that is code throughout: one that opens a fence and never closes it. */
export function codeStart(text: string): number | undefined {
  const [opening, mark] = OPENING.exec(text) ?? [];
  if (!opening || !mark) return undefined;
  return new RegExp(`^[ \\t]*${mark}`, 'm').test(text.slice(opening.length)) ? undefined : opening.length;
}

function blank(mark: string): string {
  return ' '.repeat(mark.length);
}

/** Each line of code, and each sentence of its comments and docstrings, from an offset on. */
export function codeParts(text: string, from: number): CodePart[] {
  const parts: CodePart[] = [];
  function add(kind: CodePart['kind'], offset: number, stretch: string): void {
    const isWhole = kind === 'code' && stretch.length <= LONGEST_LINE;
    const whole = { start: stretch.length - stretch.trimStart().length, end: stretch.trimEnd().length };
    for (const { start, end } of isWhole ? [whole] : sentences(stretch)) {
      const words = stretch.slice(start, end).replace(/\s+/g, ' ');
      if (/[\p{L}\p{N}]/u.test(words))
        parts.push({ kind, start: offset + start, end: offset + end, text: words });
    }
  }

  let at = from;
  let comment = '';
  let openQuotes: string | undefined;
  let previous = ':';
  for (const line of text.slice(from).split('\n')) {
    const [docstring = '', quotes] = (openQuotes ? undefined : DOCSTRING.exec(line)) ?? [];
    // Quotes alone on a line may as well end a string that began before the text.
    const opens = quotes !== undefined && (previous.endsWith(':') || /\w/.test(line));
    const mark = opens ? docstring : openQuotes ? '' : COMMENT_MARK.exec(line)?.[0];
    if (mark === undefined) {
      add('comment', at - comment.length, comment);
      add('code', at, line);
      comment = '';
    } else {
      const rest = line.slice(mark.length);
      if (opens) openQuotes = quotes;
      if (openQuotes && rest.includes(openQuotes)) openQuotes = undefined;
      // Blanks in place of the marks keep every offset.
      comment += `${blank(mark)}${rest.trim() === '/' ? blank(rest) : rest.replace(CLOSING_MARK, blank)}\n`;
    }
    previous = line.trim() || previous;
    at += line.length + 1;
  }
  add('comment', at - comment.length, comment);
  return parts;
}
