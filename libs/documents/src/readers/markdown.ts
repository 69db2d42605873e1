import { Metadata } from '@shirabe/contracts';
import { parse } from 'yaml';
import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { outlineOf, sectionsOf } from '../outline.ts';

const FRONT_MATTER = /^---[ \t]*\n([^]{0,32000}?)\n(?:---|\.\.\.)[ \t]*(?:\n+|$)/;

/** What lies between two rules and is not metadata stays in the text, where search still finds it. */
function splitFrontMatter(source: string): { metadata: Metadata; text: string } {
  const [block = '', yaml = ''] = FRONT_MATTER.exec(source) ?? [];
  try {
    return { metadata: Metadata.parse(parse(yaml, { logLevel: 'error' })), text: source.slice(block.length) };
  } catch {
    return { metadata: {}, text: source };
  }
}

export const read: Reader = (bytes, { encoding }) => {
  const { metadata, text } = splitFrontMatter(decodeText(bytes, encoding));
  const outline = outlineOf(text, { html: true });
  const stated = ['string', 'number'].includes(typeof metadata.title) ? String(metadata.title).trim() : '';
  const title = stated || (outline.headings.find(({ level }) => level === 1)?.text ?? null);
  return { text, title, metadata, warnings: [], sections: sectionsOf(text, outline) };
};
