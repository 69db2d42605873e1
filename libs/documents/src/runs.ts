import { fenceMark } from './blocks.ts';
import type { Section } from './document.ts';
import { type Cutter, linesIn, type Piece, type Run, sentencesIn, sentencesOf, sizeOf } from './pieces.ts';
import { smallTable, tableRuns } from './table-runs.ts';

const DEEPEST_INDENT = 80;

/** Code is cut between lines, best at a blank one or before a shallow one, and never after a comment if it can be helped. */
export function codeRun({ text, capacity, cut }: Cutter, section: Section): Run {
  const pieces = cut(linesIn(text, section), capacity).map((piece) => {
    const [, gap = '', indent = ''] =
      /^[ \t]*(\n\s*\n|\n)?([ \t]*)/.exec(text.slice(piece.end, piece.end + 40)) ?? [];
    const leadsOn = gap === '\n' && /^(?:#|\/\/|\/?\*|@)/.test(piece.plain);
    const breakCost = !gap || leadsOn ? 0.5 : (gap === '\n' ? 0.15 : 0) + indent.length / 100;
    return { ...piece, breakCost };
  });
  return {
    pieces,
    room: capacity,
    // The fence tells every reader of a passage that nothing in it is Markdown.
    lead({ start, end }) {
      const before = text.slice(Math.max(0, start - DEEPEST_INDENT), start);
      const indent = before.slice(before.lastIndexOf('\n') + 1);
      return `${fenceMark(text.slice(start, end))}\n${indent.trim() ? '' : indent}`;
    },
  };
}

/** A section's prose, with its small tables in it and its large ones apart. */
export function proseRuns(cutter: Cutter, section: Section): Run[] {
  const { text, capacity, cut } = cutter;
  const runs: Run[][] = [];
  let prose: Piece[] = [];
  let from: number | undefined;
  function readTo(end: number): void {
    const spans =
      from === undefined ? sentencesOf(text, { ...section, end }) : sentencesIn(text, { start: from, end });
    for (const piece of cut(spans, capacity)) prose.push(piece);
  }

  for (const table of section.tables) {
    readTo(table.start);
    from = table.end;
    const whole = smallTable(cutter, table);
    if (whole) prose.push(whole);
    else {
      const isLeadIn = sizeOf(prose) <= capacity / 4;
      runs.push(
        isLeadIn ? [] : [{ pieces: prose, room: capacity }],
        tableRuns(cutter, table, isLeadIn ? prose : []),
      );
      prose = [];
    }
  }
  readTo(section.end);
  return [...runs.flat(), { pieces: prose, room: capacity }];
}
