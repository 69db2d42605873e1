import sniffEncoding from 'html-encoding-sniffer';
import { buildDocument, headlineOf, oneLine } from '../blocks.ts';
import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { blocksIn, htmlBlocks } from '../html/blocks.ts';
import { contentOf } from '../html/content.ts';
import { findAll, parseHtml, textOf } from '../html/tree.ts';

/** Browsers go on to honour a declaration that comes after the first kilobyte. */
const DECLARED_WITHIN = 64 * 1024;
const XHTML = /^\s*<\?xml|xmlns=["']http:\/\/www\.w3\.org\/1999\/xhtml/;
/** XHTML may close these at once. To an HTML parser they would hold the rest of the page. */
const SELF_CLOSED = /<(iframe|script|style|textarea|title)\b[^<>]*\/>/g;

export const read: Reader = (bytes, { encoding }) => {
  const declared = sniffEncoding(bytes, { defaultEncoding: 'UTF-8', maxPrescanBytes: DECLARED_WITHIN });
  const source = decodeText(bytes, declared === 'UTF-8' ? encoding : declared);
  const html = XHTML.test(source) ? source.replace(SELF_CLOSED, '<$1></$1>') : source;
  const page = parseHtml(html);
  const [head] = findAll(page, ({ tagName }) => tagName === 'head');
  const stated = oneLine(
    findAll(head ?? page, ({ tagName }) => tagName === 'title')
      .slice(0, 1)
      .map(textOf)
      .join(''),
  );

  const content = blocksIn(contentOf(page));
  // A page of nothing but navigation, such as a table of contents, is about just that.
  const blocks = content.length > 0 ? content : htmlBlocks(html);
  const headline = headlineOf(blocks);
  // A title is often the headline with the site's name added.
  const isShown = headline !== '' && stated.includes(headline);
  if (!isShown && blocks.length > 0)
    blocks.unshift({ kind: headline ? 'paragraph' : 'heading', level: 1, text: stated });
  return buildDocument(blocks, { title: stated || headline });
};
