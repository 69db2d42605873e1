import MarkdownIt, { type Token } from 'markdown-it';
import { createElement, Fragment, useMemo, type ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { ExternalLink } from './ExternalLink.tsx';
import { strings } from './strings.ts';

// Without link definitions, "[1]: https://…" in a text cannot turn a citation's marker into a link.
const parser = new MarkdownIt({ html: false, breaks: true }).disable('reference');

export interface Stretch {
  start: number;
  end: number;
}

interface Rendering {
  /** What stands for a marker such as [1]. With nothing, it stays as written. */
  cite?: (n: number) => ReactNode;
  imageWord: string;
  /** Whether the text so far has left a highlight open. */
  isMarking: boolean;
}

/** Around a stretch to highlight. Unicode keeps these two out of texts, for uses like this. */
const MARK = { start: '\ufdd0', end: '\ufdd1' };

function withMarks(
  text: string,
  rendering: Rendering,
  show = (plain: string): ReactNode => plain,
): ReactNode {
  return nodes(
    text.split(/([\ufdd0\ufdd1])/).map((part, at) => {
      if (at % 2) rendering.isMarking = part === MARK.start;
      if (at % 2 || part === '') return null;
      return rendering.isMarking ? <mark>{part}</mark> : show(part);
    }),
  );
}

/** The marks go inside a line's own syntax, or a list's item or a table's row would no longer be one. */
function marked(text: string, { start, end }: Stretch): string {
  const quote = text.slice(start, end);
  const from = start + (/^(?:```.*|\d+[.)] |[\s#>*_+|-])*/.exec(quote)?.[0].length ?? 0);
  const to = start + quote.search(/[^\s|`*_][\s|`*_]*$/) + 1;
  return from < to
    ? text.slice(0, from) + MARK.start + text.slice(from, to) + MARK.end + text.slice(to)
    : text;
}

const nodes = (children: ReactNode[]): ReactNode => createElement(Fragment, null, ...children);

/** Markers, with the end of the word before them, so that no line starts with one. */
const CITED = /([\p{sc=Latin}\d,.%]{0,20}|[^\s\]])((?: ?\[\d{1,4}\]){1,5})/u;

function withMarkers(text: string, { cite }: Rendering): ReactNode {
  if (!cite) return text;
  const parts = text.split(CITED);
  return nodes(
    parts.map((part, at) => {
      if (at % 3 !== 2) return at % 3 === 0 && part;
      const markers = [...part.matchAll(/ ?\[(\d+)\]/g)].map(([written, n]) => cite(Number(n)) ?? written);
      return (
        <span className="unbroken">
          {parts[at - 1]}
          {nodes(markers)}
        </span>
      );
    }),
  );
}

function leaf(token: Token, rendering: Rendering): ReactNode {
  switch (token.type) {
    case 'inline':
      return render(token.children ?? [], rendering);
    case 'code_inline':
      return <code>{withMarks(token.content, rendering)}</code>;
    case 'fence':
    case 'code_block':
      return (
        <pre>
          <code>{withMarks(token.content, rendering)}</code>
        </pre>
      );
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    case 'image':
      return (
        <span className="muted">
          {withMarks(`[${[rendering.imageWord, token.content].filter(Boolean).join(': ')}]`, rendering)}
        </span>
      );
    default:
      return withMarks(token.content, rendering, (plain) => withMarkers(plain, rendering));
  }
}

function branch(token: Token, children: ReactNode): ReactNode {
  if (token.hidden) return children;
  switch (token.type) {
    case 'link_open':
      return <ExternalLink href={String(token.attrGet('href'))}>{children}</ExternalLink>;
    case 'heading_open':
      // The page has its own h1.
      return createElement(
        `h${Math.max(2, Number(token.tag[1]))}`,
        { className: `as-${token.tag}` },
        children,
      );
    case 'ordered_list_open':
      return <ol start={Number(token.attrGet('start') ?? 1)}>{children}</ol>;
    case 'table_open':
      return (
        <div className="scroll" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    default:
      return createElement(token.tag, null, children);
  }
}

function render(tokens: Token[], rendering: Rendering): ReactNode {
  const open: { token: Token; siblings: ReactNode[] }[] = [];
  let children: ReactNode[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, siblings: children });
      children = [];
      continue;
    }
    const parent = token.nesting === -1 ? open.pop() : undefined;
    const node = parent ? branch(parent.token, nodes(children)) : leaf(token, rendering);
    children = parent?.siblings ?? children;
    children.push(node);
  }
  return nodes(children);
}

interface MarkdownProps {
  text: string;
  cite?: Rendering['cite'];
  highlight?: Stretch;
}

/** Markdown as React elements, never as HTML: tags stay text, and an image is named but not loaded. */
export function Markdown({ text, cite, highlight }: MarkdownProps): ReactNode {
  const t = useStrings(strings);
  const source = highlight ? marked(text, highlight) : text;
  const tokens = useMemo(() => parser.parse(source, {}), [source]);
  return <div className="prose">{render(tokens, { cite, imageWord: t.image, isMarking: false })}</div>;
}
