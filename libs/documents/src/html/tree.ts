import { defaultTreeAdapter, type DefaultTreeAdapterTypes, parse } from 'parse5';
import { checkNesting } from '../nesting.ts';

export type Node = DefaultTreeAdapterTypes.Node;
export type Element = DefaultTreeAdapterTypes.Element;

/** The document as a browser with scripts off would build it. */
export function parseHtml(html: string): Node {
  let depth = 0;
  // The parser's work on a tag grows with the depth, so the limit can't wait for the finished tree.
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush: () => checkNesting(++depth),
    onItemPop: () => {
      depth--;
    },
  };
  return parse(html, { treeAdapter, scriptingEnabled: false });
}

export function isElement(node: Node): node is Element {
  return 'tagName' in node;
}

export function childrenOf(node: Node): Node[] {
  return 'childNodes' in node ? node.childNodes : [];
}

export function attribute(element: Element, name: string): string | undefined {
  return element.attrs.find((one) => one.name === name)?.value;
}

/** The outermost elements below a node that pass a test, in order. */
export function findAll(node: Node, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of childrenOf(node).filter(isElement)) {
    if (test(child)) found.push(child);
    else findAll(child, test, found);
  }
  return found;
}

/** Takes out each element below a node that passes a test. */
export function removeAll(node: Node, test: (element: Element) => boolean): void {
  if (!('childNodes' in node)) return;
  node.childNodes = node.childNodes.filter((child) => !isElement(child) || !test(child));
  for (const child of node.childNodes) removeAll(child, test);
}

const BLOCK =
  /^(?:address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr])$/;

export function isBlock({ tagName }: Element): boolean {
  return BLOCK.test(tagName);
}

/** With its white space as written, and a line break for each `br` and after each block. */
export function textOf(node: Node): string {
  if ('value' in node) return node.value;
  if (!isElement(node)) return childrenOf(node).map(textOf).join('');
  if (node.tagName === 'br') return '\n';
  const parts: string[] = [];
  for (const child of node.childNodes) {
    const text = textOf(child);
    const last = parts.at(-1) ?? '\n';
    if (!text) continue;
    if (isElement(child) && isBlock(child) && !last.endsWith('\n')) parts.push('\n');
    parts.push(isPower(last, child) ? `^${text}` : text);
  }
  return parts.join('') + (isBlock(node) && !parts.at(-1)?.endsWith('\n') ? '\n' : '');
}

/** Ten to the third must not read as 103. */
export function isPower(before: string, node: Node): boolean {
  return node.nodeName === 'sup' && /\d/.test(before.slice(-1)) && /^[-−+]?\d/.test(textOf(node));
}
