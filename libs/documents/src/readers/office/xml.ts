import { Parser } from 'htmlparser2';
import { checkNesting } from '../../nesting.ts';

/** Names are without their prefixes, which each program chooses for itself. A relationship's id is `r:id`. */
export interface XmlElement {
  name: string;
  attributes: Partial<Record<string, string>>;
  children: XmlElement[];
  text: string;
}

const local = (name: string): string => name.slice(name.indexOf(':') + 1);

function localAttributes(attributes: Record<string, string>): XmlElement['attributes'] {
  for (const [name, value] of Object.entries(attributes))
    if (name.includes(':')) attributes[name.endsWith(':id') ? 'r:id' : local(name)] = value;
  return attributes;
}

/**
 * Reads XML into a tree. An element that `takers` names is handed over as soon as it is whole and not kept,
 * so that a long list of them takes no more memory than one.
 */
export async function parseXml(
  chunks: AsyncIterable<string>,
  takers: ReadonlyMap<string, (element: XmlElement) => void> = new Map(),
): Promise<XmlElement> {
  const root: XmlElement = { name: '', attributes: {}, children: [], text: '' };
  const open = [root];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        checkNesting(
          open.push({ name: local(name), attributes: localAttributes(attributes), children: [], text: '' }),
        );
      },
      ontext(text) {
        const element = open.at(-1);
        if (element?.children.length === 0) element.text += text;
      },
      onclosetag() {
        const element = open.pop();
        if (!element) return;
        const take = takers.get(element.name);
        if (take) take(element);
        else open.at(-1)?.children.push(element);
      },
    },
    { xmlMode: true },
  );
  for await (const chunk of chunks) parser.write(chunk);
  if (open.length > 1) throw new Error('its XML ends too early');
  return root;
}

/** The outermost elements of some names below one, in order. Of two alternatives, only the first is entered. */
export function all(element: XmlElement | undefined, ...names: string[]): XmlElement[] {
  const found: XmlElement[] = [];
  function visit({ name, children }: XmlElement): void {
    for (const child of name === 'AlternateContent' ? children.slice(0, 1) : children) {
      if (names.includes(child.name)) found.push(child);
      else visit(child);
    }
  }
  if (element) visit(element);
  return found;
}

export function first(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return all(element, name)[0];
}

export function isOn(value: string | undefined): boolean {
  return value === '1' || value === 'true';
}
