import { createRequire } from 'node:module';
import treeSitter, { type Language, type Node } from '@vscode/tree-sitter-wasm';
import type { Definition } from './document.ts';

const FUNCTION =
  /^(?:(?:generator_)?function|(?:singleton_)?method|constructor|macro)(?:_(?:declaration|definition|item))?$/;
const TYPE =
  /^(?:(?:abstract_)?class|enum|impl|interface|mod|module|record|struct|trait|type_alias|union)(?:_(?:declaration|definition|item|specifier))?$|^type_(?:spec|definition)$/;
/** What only holds definitions, and lends them no name. */
const WRAPPER =
  /^(?:(?:ambient|lexical|template|type|variable|(?:file_scoped_)?namespace)_declaration|(?:decorated|namespace)_definition|(?:export|expression)_statement|declaration_list|internal_module|linkage_specification|preproc_(?:el)?(?:if|ifdef|se)|statement_block|ERROR)$/;
const BINDING = /^(?:assignment_expression|(?:public_)?field_definition|variable_declarator)$/;
const FUNCTION_VALUE = /^(?:arrow_function|class|function_expression|generator_function)$/;
const DEEPEST = 12;

const grammars = new Map<string, Promise<Language>>();
let runtime: Promise<void> | undefined;

async function load(grammar: string): Promise<Language> {
  await (runtime ??= treeSitter.Parser.init());
  const path = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
  );
  return treeSitter.Language.load(path);
}

function field(node: Node, ...names: string[]): Node | undefined {
  return names.map((name) => node.childForFieldName(name)).find((child) => child !== null);
}

function nameOf(node: Node): string | undefined {
  // C buries a function's name under its pointers and parameters.
  let declarator = field(node, 'declarator');
  for (let inner = declarator; inner; inner = field(inner, 'declarator')) declarator = inner;
  return (declarator ?? field(node, 'name', 'left', 'property', 'type'))?.text.replace(/\(.*/s, '');
}

function definitionsIn(parent: Node | undefined, depth: number): Definition[] {
  if (!parent || depth > DEEPEST) return [];
  return parent.namedChildren.flatMap((node): Definition[] => {
    if (!node) return [];
    if (WRAPPER.test(node.type)) {
      const inner = definitionsIn(node, depth + 1);
      // A decorator or a template's parameters may take several lines.
      const isPrefix = /^(?:decorated|export|template)_/.test(node.type);
      return isPrefix
        ? inner.map((one, at) => (at === 0 ? { ...one, first: node.startPosition.row } : one))
        : inner;
    }
    const isType = TYPE.test(node.type) && !(node.type.endsWith('_specifier') && !field(node, 'body'));
    const isFunction =
      FUNCTION.test(node.type) ||
      (BINDING.test(node.type) && FUNCTION_VALUE.test(field(node, 'value', 'right')?.type ?? ''));
    const name = isType || isFunction ? nameOf(node) : undefined;
    if (!name) return [];
    const members = isType ? definitionsIn(field(node, 'body'), depth + 1) : [];
    return [{ name, first: node.startPosition.row, last: node.endPosition.row, members }];
  });
}

/** The functions and types of some source, with their methods. What doesn't parse is passed over. */
export async function parseDefinitions(text: string, grammar: string): Promise<Definition[]> {
  const language = grammars.get(grammar) ?? load(grammar);
  grammars.set(grammar, language);
  const loaded = await language;
  const parser = new treeSitter.Parser().setLanguage(loaded);
  const tree = parser.parse(text);
  try {
    return definitionsIn(tree?.rootNode, 0);
  } finally {
    tree?.delete();
    parser.delete();
  }
}
