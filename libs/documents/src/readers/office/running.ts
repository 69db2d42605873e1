import { type Block, oneLine } from '../../blocks.ts';

/** Each header and footer once, unless it only numbers the pages. */
export function runningBlocks(texts: string[]): Block[] {
  return [...new Set(texts.map(oneLine))]
    .filter((text) => /\p{L}/u.test(text.replace(/page|of|ページ|頁/gi, '')))
    .map((text) => ({ kind: 'paragraph', text }));
}
