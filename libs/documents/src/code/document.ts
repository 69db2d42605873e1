import { oneLine } from '../blocks.ts';
import { clip } from '../cut.ts';
import { LONGEST_HEADING, type ReadDocument } from '../document.ts';
import { lineStarts } from '../lines.ts';
import { sectionsOf } from '../outline.ts';

export interface Definition {
  name: string;
  /** Lines, counted from 0. With no `last`, it runs up to the next definition. */
  first: number;
  last?: number;
  members: Definition[];
}

/** A comment, decorator or attribute, which belongs to the definition below it. */
const PREAMBLE = /^\s*(?:#(?!include|define|if|endif|!)|\/\/|\/?\*|--|;|@\w|\[[A-Z].*\]\s*$)/;
const ONLY_CLOSING = /^[\s})\];,]*$|^\s*end\s*$/;

/** Source as it is, in a section for each definition and for each stretch between two. */
export function codeDocument(text: string, definitions: Definition[]): ReadDocument {
  const starts = lineStarts(text);
  const lineText = (line: number): string => text.slice(starts[line], starts[line + 1] ?? text.length);
  const marks: { line: number; level: number; text: string }[] = [];
  // Lines before this one are taken.
  let free = 0;

  function mark(siblings: Definition[], level: number, parentLast: number): void {
    for (const { name, first, last, members } of siblings) {
      if (first < free) continue;
      let line = first;
      while (line > free && PREAMBLE.test(lineText(line - 1).slice(0, 200))) line--;
      marks.push({ line, level, text: clip(oneLine(name), LONGEST_HEADING) });
      free = first + 1;
      if (last === undefined) continue;
      mark(members, level + 1, last);
      free = Math.max(free, last + 1);
      while (free <= parentLast && ONLY_CLOSING.test(lineText(free).slice(0, 200))) free++;
      if (free <= parentLast) marks.push({ line: free, level, text: '' });
    }
  }
  mark(definitions, 1, starts.length - 1);

  const headings = marks
    .filter((one, at) => one.text || one.line !== marks[at + 1]?.line)
    .map(({ line, level, text: name }) => ({
      start: starts[line] ?? 0,
      end: starts[line] ?? 0,
      level,
      text: name,
    }));
  const lines = starts.map((_, at) => at + 1);
  return {
    text,
    title: null,
    metadata: {},
    warnings: [],
    sections: sectionsOf(text, { headings }),
    lines,
    isCode: true,
  };
}
