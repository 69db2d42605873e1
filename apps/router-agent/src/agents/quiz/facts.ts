import { fold, keywords, type Span } from '@shirabe/language';
import { statementsIn } from '../statements.ts';

/** A passage, or a stretch of pasted notes. `context` is its title and headings. */
export interface Excerpt {
  text: string;
  context: string;
}

/** A sentence or a table's row that says enough to be asked about. */
export interface Fact {
  /** A place in the material. */
  source: number;
  span: Span;
  text: string;
}

const FEWEST_KEYWORDS = 3;
const LONGEST_FACT = 400;

/** Text as it is compared: without width, case, spacing or a final stop. */
export function gist(text: string): string {
  return fold(text)
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.。]$/, '');
}

/** In reading order. A fact that the material repeats is one fact. */
export function factsIn(material: Excerpt[]): Fact[] {
  const facts = new Map<string, Fact>();
  for (const [source, excerpt] of material.entries()) {
    for (const { span, text } of statementsIn(excerpt.text, excerpt.context)) {
      const isUsable = text.length <= LONGEST_FACT && new Set(keywords(text)).size >= FEWEST_KEYWORDS;
      if (isUsable && !facts.has(gist(text))) facts.set(gist(text), { source, span, text });
    }
  }
  return [...facts.values()];
}

/** At most `count` items, evenly spaced from the first on. */
export function spread<Item>(items: Item[], count: number): Item[] {
  const stride = Math.max(1, items.length / count);
  return items.filter((_, at) => Math.floor(at / stride) > Math.floor((at - 1) / stride));
}
