import { Composer, type CST, isAlias, isMap, isScalar, isSeq, Lexer, type ParsedNode, Parser } from 'yaml';
import { codeDocument } from '../code/document.ts';
import { type Comment, dataDocument, type Value } from '../data/values.ts';
import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { lineAt, lineStarts } from '../lines.ts';
import { checkNesting } from '../nesting.ts';

/** How many characters a file's aliases may stand for. Those after that are left as `*name`. */
const ALIASED_CHARACTERS = 200_000;
/** Go's and Jinja's marks, where they are not inside a string or GitHub's `${{ }}`. */
const TEMPLATE = /(?:^|[:-] )[ \t]{0,80}\{[{%]/m;

function* tokensOf(text: string, onComment: (text: string, offset: number) => void): Generator<CST.Token> {
  const parser = new Parser();
  let isScalarText = false;
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme.startsWith('#') && !isScalarText) onComment(lexeme, parser.offset);
    // The lexer announces a scalar's text with this control character.
    isScalarText = lexeme === '\x1f';
    yield* parser.next(lexeme);
    // Besides the collections, the stack holds the document and a scalar.
    checkNesting(parser.stack.length - 2);
  }
  yield* parser.end();
}

function valueReader(text: string, lineOf: (offset: number) => number): (root: ParsedNode) => Value {
  const anchors = new Map<string, { node: ParsedNode; isOpen: boolean }>();
  let allowance = ALIASED_CHARACTERS;

  /** `alias` is the line of the alias that is being expanded, where all that it stands for is cited. */
  function read(node: ParsedNode, depth: number, alias?: number): Value {
    checkNesting(depth - 1);
    const line = alias ?? lineOf(node.range[0]);
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      const size = anchor && !anchor.isOpen ? anchor.node.range[1] - anchor.node.range[0] + 1 : Infinity;
      if (!anchor || size > allowance) return { text: `*${node.source}`, line };
      allowance -= size;
      return read(anchor.node, depth, line);
    }
    const anchor = { node, isOpen: true };
    if (node.anchor) anchors.set(node.anchor, anchor);
    const value = readOwn(node, depth, line, alias);
    anchor.isOpen = false;
    return value;
  }

  function readOwn(node: ParsedNode, depth: number, line: number, alias?: number): Value {
    if (isScalar(node)) {
      const isLiteral = node.type === 'BLOCK_LITERAL' && alias === undefined;
      const tag = node.tag?.startsWith('!') ? `${node.tag} ` : '';
      return { text: tag + node.source, line: isLiteral ? line + 1 : line, isLiteral };
    }
    if (!isSeq(node) && !isMap(node)) return { text: '', line };
    if (node.items.length === 0) return { text: isSeq(node) ? '[]' : '{}', line };
    if (isSeq(node)) return { items: node.items.map((item) => read(item, depth + 1, alias)) };

    const own = node.items.map(({ key, value }): [string, Value] => [
      isScalar(key) ? key.source : text.slice(key.range[0], key.range[1]),
      value ? read(value, depth + 1, alias) : { text: '', line: alias ?? lineOf(key.range[0]) },
    ]);
    return { entries: merged(own) };
  }
  return (root) => read(root, 1);
}

/** With what `<<` brings in, but for the keys that are set beside it. */
function merged(own: [string, Value][]): [string, Value][] {
  const taken = new Set(own.map(([key]) => key));
  return own.flatMap(([key, value]): [string, Value][] => {
    if (key !== '<<') return [[key, value]];
    return ('items' in value ? value.items : [value]).flatMap((source): [string, Value][] =>
      'entries' in source
        ? source.entries.filter(([name]) => !taken.has(name) && taken.add(name))
        : [[key, source]],
    );
  });
}

export const read: Reader = (bytes, { encoding }) => {
  const text = decodeText(bytes, encoding);
  if (TEMPLATE.test(text)) return codeDocument(text, []);

  const starts = lineStarts(text);
  const lineOf = (offset: number): number => lineAt(starts, offset) + 1;
  const comments: Comment[] = [];
  const tokens = tokensOf(text, (comment, offset) => comments.push({ text: comment, line: lineOf(offset) }));
  // The check for repeated keys takes quadratic time, and nothing here minds them.
  const documents = [...new Composer({ schema: 'failsafe', uniqueKeys: false }).compose(tokens)];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const detail = `The file is not valid YAML (line ${lineOf(error.pos[0])}: ${error.message.slice(0, 200)}), so it was read as text, without its keys' paths.`;
    return { ...codeDocument(text, []), warnings: [{ code: 'invalid_yaml', detail }] };
  }
  const readValue = valueReader(text, lineOf);
  return dataDocument(
    documents.flatMap(({ contents }) => (contents ? [readValue(contents)] : [])),
    comments,
  );
};
