import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { type Heading, outlineOf, sectionsOf } from '../outline.ts';

const LONGEST_UNDERLINED = 80;

/** Plain text has rules under sentences, and shell prompts and comments that begin with "#". */
function isMeant(heading: Heading, text: string, opensWithHeading: boolean): boolean {
  const source = text.slice(heading.start, heading.end).trim();
  if (source.startsWith('#')) {
    const followsBlankLine = text.endsWith('\n\n', heading.start);
    return opensWithHeading || heading.level > 1 || (followsBlankLine && !/^[a-z./$]/.test(heading.text));
  }
  const [line = '', underline = '', ...more] = source.split('\n').map((part) => part.trim());
  const isShortLine = more.length === 0 && line.length <= LONGEST_UNDERLINED;
  return isShortLine && underline.length >= line.length / 2 && !/[.:;,)。]$|[:=]\s/.test(line);
}

/** Reads the text of a JSON document, which may or may not be Markdown. */
export const read: Reader = (bytes) => {
  const text = decodeText(bytes);
  const { headings, fences, tables } = outlineOf(text, { html: false });
  const [first] = headings;
  const opensWithHeading = first !== undefined && text.search(/\S/) >= first.start;
  const meant = headings.filter((heading) => isMeant(heading, text, opensWithHeading));
  const title = opensWithHeading && meant[0] === first && first.level === 1 ? first.text : null;
  return {
    text,
    title,
    metadata: {},
    warnings: [],
    sections: sectionsOf(text, { headings: meant, fences, tables }),
  };
};
