import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';

export const read: Reader = (bytes, { encoding }) => {
  const text = decodeText(bytes, encoding);
  const whole = { start: 0, bodyStart: 0, end: text.length, headings: [], place: {}, fences: [], tables: [] };
  return { text, title: null, metadata: {}, warnings: [], sections: [whole] };
};
