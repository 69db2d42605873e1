import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { lineNumbers } from '../lines.ts';
import { sectionsOf } from '../outline.ts';

export const read: Reader = (bytes, { encoding }) => {
  const text = decodeText(bytes, encoding);
  const sections = sectionsOf(text, { headings: [] });
  return { text, title: null, metadata: {}, warnings: [], sections, lines: lineNumbers(text) };
};
