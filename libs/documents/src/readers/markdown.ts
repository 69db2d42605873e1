import { Metadata } from '@shirabe/contracts';
import { parse } from 'yaml';
import { oneLine } from '../blocks.ts';
import { clip } from '../cut.ts';
import { withoutDataUrls } from '../data-urls.ts';
import { decodeText } from '../decode.ts';
import { LONGEST_HEADING, type Reader } from '../document.ts';
import { countLineBreaks, lineNumbers } from '../lines.ts';
import { outlineOf, sectionsOf } from '../outline.ts';

const FRONT_MATTER = /^---[ \t]*\n([^]{0,32000}?)\n(?:---|\.\.\.)[ \t]*(?:\n+|$)/;
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:(Z|[-+]\d\d):?(\d\d)?)?$/;

/** Jekyll writes "2026-03-01 09:00:00 +0900". */
function asIsoText(_key: unknown, value: unknown): unknown {
  if (value instanceof Date) return value.toISOString();
  const [, date, time = '', zone = '', minutes = '00'] =
    (typeof value === 'string' && TIMESTAMP.exec(value)) || [];
  return date ? `${date}T${time}${zone.length > 1 ? `${zone}:${minutes}` : zone}` : value;
}

/** What lies between two rules and is not metadata, or is too much of it, stays in the text, where search still finds it. */
function splitFrontMatter(source: string): { metadata: Metadata; block: string } {
  const [block = '', yaml = ''] = FRONT_MATTER.exec(source) ?? [];
  try {
    const metadata = Metadata.parse(parse(yaml, asIsoText, { logLevel: 'error' }));
    // A page may say all that it has to say in its front matter.
    return { metadata, block: source.slice(block.length).trim() ? block : '' };
  } catch {
    return { metadata: {}, block: '' };
  }
}

export const read: Reader = (bytes, { encoding }) => {
  const source = withoutDataUrls(decodeText(bytes, encoding));
  const { metadata, block } = splitFrontMatter(source);
  const text = source.slice(block.length);
  const outline = outlineOf(text, { html: true });
  // The closing rule of front matter that stayed in the text would make a heading of it.
  const kept = block ? '' : (FRONT_MATTER.exec(text)?.[0].trimEnd() ?? '');
  outline.headings = outline.headings.filter(({ start, end }) => start >= kept.length || end < kept.length);
  const stated = ['string', 'number'].includes(typeof metadata.title) ? oneLine(String(metadata.title)) : '';
  const title =
    clip(stated, LONGEST_HEADING) || (outline.headings.find(({ level }) => level === 1)?.text ?? null);
  const lines = lineNumbers(text, 1 + countLineBreaks(block));
  return { text, title, metadata, warnings: [], sections: sectionsOf(text, outline), lines };
};
