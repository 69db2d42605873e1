import { type Block, oneLine } from '../blocks.ts';
import { spellFormulas } from './formulas.ts';
import { tableBlocks } from './table.ts';
import {
  attribute,
  childrenOf,
  type Element,
  findAll,
  isBlock,
  isElement,
  isPower,
  type Node,
  parseHtml,
  removeAll,
  textOf,
} from './tree.ts';

const NO_TEXT =
  /^(?:audio|canvas|head|iframe|noembed|noframes|r[pt]|script|select|style|svg|template|video)$/;
/** Marks for the mouse that documentation generators put in headings and code, and KaTeX's drawn copy of a formula. */
const CONTROL =
  /(?:^|\s)(?:anchorjs-link|hash-link|header-anchor|headerlink|katex-html|linenos|mw-editsection)(?:\s|$)/;
/** Japanese has no spaces, so a line break in the source may fall inside a word. */
const WRAPPED_JAPANESE = /(?<=[、-ヿ一-鿿])\n[ \t]*(?=[、-ヿ一-鿿])/g;

function holdsNoText(element: Element): boolean {
  return NO_TEXT.test(element.tagName) || CONTROL.test(attribute(element, 'class') ?? '');
}

function languageOf(pre: Element): string | undefined {
  const classes = [pre, ...findAll(pre, ({ tagName }) => tagName === 'code')].map((one) =>
    attribute(one, 'class'),
  );
  return /\blang(?:uage)?-([\w+#-]+)/.exec(classes.join(' '))?.[1];
}

/** The blocks of some parts of a page, in order. */
export function blocksIn(roots: readonly Node[]): Block[] {
  const blocks: Block[] = [];
  let inline: string[] = [];
  let pictures: string[] = [];
  let itemMark = '';

  function endParagraph(): void {
    const lines = inline.join('').split('\n').map(oneLine);
    // A picture's description counts only where it stands alone: in a sentence it is an icon's name.
    const text = lines.join('\n').trim() || oneLine(pictures.join(' '));
    [inline, pictures] = [[], []];
    if (!text) return;
    blocks.push({ kind: 'paragraph', text: itemMark + text });
    itemMark = '';
  }

  function visitList(list: Element): void {
    let number = Number.parseInt(attribute(list, 'start') ?? '') || 1;
    for (const item of list.childNodes) {
      if (item.nodeName === 'li') {
        endParagraph();
        itemMark = list.tagName === 'ol' ? `${number++}. ` : '- ';
      }
      visit(item);
      itemMark = '';
    }
  }

  function visitBlock(element: Element): void {
    const { tagName } = element;
    const table = tagName === 'table' ? tableBlocks(element) : undefined;
    if (table) for (const block of table) blocks.push(block);
    else if (tagName === 'pre')
      blocks.push({ kind: 'code', text: textOf(element), language: languageOf(element) });
    else if (/^h\d$/.test(tagName))
      blocks.push({ kind: 'heading', level: Number(tagName[1]), text: textOf(element) });
    else if (tagName === 'ul' || tagName === 'ol') visitList(element);
    else element.childNodes.forEach(visit);
  }

  function visit(node: Node): void {
    if ('value' in node) inline.push(node.value.replace(WRAPPED_JAPANESE, '').replace(/\s+/g, ' '));
    else if (node.nodeName === 'br') inline.push('\n');
    else if (isElement(node) && node.tagName === 'img') pictures.push(attribute(node, 'alt') ?? '');
    else if (isElement(node) && isBlock(node)) {
      endParagraph();
      visitBlock(node);
      endParagraph();
    } else {
      if (isPower(inline.at(-1) ?? '', node)) inline.push('^');
      childrenOf(node).forEach(visit);
    }
  }

  for (const root of roots) {
    spellFormulas(root);
    removeAll(root, holdsNoText);
    visit(root);
    endParagraph();
  }
  return blocks;
}

/** All the headings, paragraphs, lists, code and tables of some HTML. Nothing is taken for navigation. */
export function htmlBlocks(html: string): Block[] {
  return blocksIn([parseHtml(html)]);
}
