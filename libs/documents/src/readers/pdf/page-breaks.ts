import type { TableBlock } from '../../blocks.ts';
import { isSameSize, type Paragraph } from './paragraphs.ts';
import type { Unwrap } from './wrapping.ts';

type Content = (Paragraph | TableBlock)[];

/** The rest of a hyphenated word goes to the page where it starts, past footnotes and headers in other sizes. */
function rejoinWord(before: Content, after: Content, unwrap: Unwrap): void {
  const [above = [], below = []] = [before, after].map((page) =>
    page.filter((item) => item.kind === 'paragraph'),
  );
  const head = above.findLast(({ text }) => /\p{L}[-\u2010]$/u.test(text.slice(-3)));
  if (!head) return;
  const isAlike = ({ lines }: Paragraph): boolean => isSameSize(lines[0], head.lines[0]);
  const tail = below.find(isAlike);
  const rest = /^\p{Ll}\S*/u.exec(tail?.text ?? '')?.[0];
  if (!tail || !rest || above.findLast(isAlike) !== head) return;
  head.text = unwrap([head.text, rest]);
  tail.text = tail.text.slice(rest.length).trimStart();
}

/** A table that goes on with no header of its own gets the one that it had. */
function repeatHeader(before: Content, after: Content): void {
  const [last, next] = [before.at(-1), after[0]];
  if (last?.kind !== 'table' || next?.kind !== 'table' || next.header.length > 0) return;
  if (next.rows[0]?.length === last.header.length) next.header = last.header;
}

/** Mends what the end of each page cut in two. */
export function mendPageBreaks(pages: Content[], unwrap: Unwrap): void {
  pages.forEach((before, at) => {
    const after = pages[at + 1] ?? [];
    rejoinWord(before, after, unwrap);
    repeatHeader(before, after);
  });
}
