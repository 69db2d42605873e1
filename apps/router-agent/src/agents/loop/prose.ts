import { keywords, readMarkers, sentences, terms } from '@shirabe/language';
import { withoutMarkup, type WrittenSentence } from '../writer.ts';

/** A sentence of a structured output. `field` counts the output's texts in order. */
export interface FieldSentence extends WrittenSentence {
  field: number;
}

interface Replace {
  text(text: string, field: number): string;
  label(label: string): string;
}

/** A copy of an output with each string replaced. An item of a list that becomes empty is left out. */
export function mapStrings<Output>(output: Output, labels: string[], replace: Replace): Output {
  let field = 0;
  function visit(value: unknown, isLabel: boolean): unknown {
    if (typeof value === 'string') return isLabel ? replace.label(value) : replace.text(value, field++);
    if (Array.isArray(value)) return value.map((item) => visit(item, isLabel)).filter((item) => item !== '');
    if (typeof value !== 'object' || !value) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, visit(inner, labels.includes(key))]),
    );
  }
  return visit(output, false) as Output;
}

const LIST_MARK = /^\s*(?:[-*+•]|(\d{1,2})[.)])\s+/;

function readText(text: string, field: number): FieldSentence[] {
  return [...text.matchAll(/(\n*)([^\n]+)/g)].flatMap(([, breaks = '', line = '']) => {
    const [mark = '', number] = LIST_MARK.exec(line) ?? [];
    const lead = breaks.slice(0, 2) + (number ? `${number}. ` : mark && '- ');
    const rest = line.slice(mark.length);
    return sentences(rest).flatMap(({ start, end }, at) => {
      const { text: marked, numbers } = readMarkers(rest.slice(start, end));
      const plain = withoutMarkup(marked);
      const gap = at === 0 ? lead : /\s/.test(rest.charAt(start - 1)) ? ' ' : '';
      return plain ? [{ text: plain, gap, cites: numbers.map((cited) => cited - 1), field }] : [];
    });
  });
}

/** Takes the prose out of an output, which is left with a placeholder for each text. */
export function takeProse<Output>(
  written: Output,
  labels: string[],
): { output: Output; sentences: FieldSentence[] } {
  const taken: FieldSentence[][] = [];
  const output = mapStrings(written, labels, {
    label: (label) => label,
    text(text, field) {
      taken.push(readText(text, field));
      return '…';
    },
  });
  return { output, sentences: taken.flat() };
}

/** The share of a sentence's keywords that a passage must hold for the sentence to read as a statement of it. */
const ALIKE = 0.65;
const FEWEST_KEYWORDS = 3;

/** For a sentence, the places of the passages that it speaks of, whether or not it is true to them. */
export function passagesLike(passages: ({ text: string } | undefined)[]): (sentence: string) => number[] {
  const held = passages.map((passage) => new Set(terms(passage?.text ?? '')));
  return (sentence) => {
    const own = new Set(keywords(sentence));
    if (own.size < FEWEST_KEYWORDS) return [];
    return held.flatMap((words, place) => (own.intersection(words).size >= ALIKE * own.size ? [place] : []));
  };
}
