import { defaultTreeAdapter } from 'parse5';
import { attribute, childrenOf, findAll, isElement, type Node, textOf } from './tree.ts';

const OPERATORS = new Map([
  ['mfrac', '/'],
  ['msup', '^'],
]);

function spelled(node: Node): string {
  if ('value' in node) return node.value.trim();
  if (node.nodeName.startsWith('annotation')) return '';
  const operator = OPERATORS.get(node.nodeName);
  if (!operator) return childrenOf(node).map(spelled).join('');
  const operands = childrenOf(node).filter(isElement).map(spelled);
  return operands.map((text) => (/^[\p{L}\d.]*$/u.test(text) ? text : `(${text})`)).join(operator);
}

/** Puts its TeX in place of each MathML formula, or else its signs in a line, so that a half is not read as 12. */
export function spellFormulas(root: Node): void {
  for (const math of findAll(root, ({ tagName }) => tagName === 'math')) {
    const [tex] = findAll(math, (one) => attribute(one, 'encoding') === 'application/x-tex');
    const text = attribute(math, 'alttext') ?? (tex ? textOf(tex) : spelled(math));
    math.childNodes = [];
    defaultTreeAdapter.insertText(math, text);
  }
}
