import { attribute, childrenOf, type Element, findAll, isElement, type Node, removeAll } from './tree.ts';

const NAVIGATION_ROLE = /^(?:banner|contentinfo|menu|menubar|navigation|search|toolbar)$/;
const NAVIGATION_NAME =
  /(?:^|[\s_-])(?:breadcrumbs?|catlinks|footer|header|lang|menu|[a-z]{0,6}nav(?:bar|box|igation)?|pagination|related|[a-z]{0,6}sidebar|skip|toc)(?:[\s_-]|$)/i;
const CONSENT_NAME = /cookie[_-]?(?:banner|bar|consent|notice)/i;
const LONGEST_NOTICE = 600;

interface Size {
  characters: number;
  linked: number;
}

function sizeOf(node: Node, sizes: Map<Node, Size>): Size {
  if ('value' in node) return { characters: node.value.trim().length, linked: 0 };
  const size = sizes.get(node) ?? { characters: 0, linked: 0 };
  if (sizes.has(node) || node.nodeName === 'script' || node.nodeName === 'style') return size;
  for (const child of childrenOf(node)) {
    const { characters, linked } = sizeOf(child, sizes);
    size.characters += characters;
    size.linked += isElement(child) && attribute(child, 'href') !== undefined ? characters : linked;
  }
  sizes.set(node, size);
  return size;
}

function isHidden(element: Element): boolean {
  const hidden = attribute(element, 'hidden');
  const hides =
    (hidden !== undefined && hidden !== 'until-found') ||
    /display:\s*none/.test(attribute(element, 'style') ?? '');
  // MediaWiki hides a formula's text, and shows a picture of it.
  const isFormula = element.childNodes.some(({ nodeName }) => nodeName === 'math');
  return hides && !isFormula && attribute(element, 'role') !== 'tabpanel';
}

function isMain(element: Element): boolean {
  return element.tagName === 'main' || attribute(element, 'role') === 'main';
}

function holdsTitle(node: Node): boolean {
  return findAll(node, ({ tagName }) => tagName === 'h1').length > 0;
}

/** The parts of a page that are its own, with menus, sidebars and footers taken out of the tree. */
export function contentOf(page: Node): Node[] {
  const sizes = new Map<Node, Size>();
  const whole = sizeOf(page, sizes).characters - sizeOf(page, sizes).linked;

  function isNavigation(element: Element): boolean {
    const { tagName } = element;
    const { characters, linked } = sizeOf(element, sizes);
    const name = `${attribute(element, 'id') ?? ''} ${attribute(element, 'class') ?? ''}`;
    // Whatever holds most of the prose is the body, even inside a menu that was never closed.
    if ((characters - linked) * 2 > whole || /^(?:a|h\d|t[dhr]|tbody|thead)$/.test(tagName)) return false;
    if (tagName === 'nav' || NAVIGATION_ROLE.test(attribute(element, 'role') ?? '')) return true;
    if (isHidden(element) || (CONSENT_NAME.test(name) && characters < LONGEST_NOTICE)) return true;
    const isNamed = /^(?:aside|footer|header)$/.test(tagName) || NAVIGATION_NAME.test(name);
    if (isNamed && linked * 2 > characters && !holdsTitle(element)) return true;
    const isFooter = tagName === 'footer' || /(?:^|\s)(?:site-)?footer(?:\s|$)/.test(name);
    return (
      isFooter &&
      characters < LONGEST_NOTICE &&
      !/^(?:article|blockquote|section)$/.test(element.parentNode?.nodeName ?? '')
    );
  }

  const mains = findAll(page, isMain).filter((main) => sizeOf(main, sizes).characters > 0);
  const prose = mains.reduce((sum, main) => sum + sizeOf(main, sizes).characters, 0);
  // Some pages mark only a banner or an introduction as their main part.
  const isMisplaced = prose * 4 < whole && !mains.some(holdsTitle) && holdsTitle(page);
  const roots = mains.length > 0 && !isMisplaced ? mains : [page];
  for (const root of roots) removeAll(root, isNavigation);
  return roots;
}
