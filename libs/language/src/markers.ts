import { JAPANESE } from './language.ts';

const NUMBER = '[0-9０-９]{1,3}';
const RANGE_SIGN = '[-–−~〜～]';

/** The pattern of one citation marker: [1], [1, 2], [1-3], ［1］ or 【1】. */
export const MARKER = `[\\[［【]${NUMBER}(?: ?(?:[,;，、]|${RANGE_SIGN}) ?${NUMBER}){0,30}[\\]］】]`;

const CODE = '(?<!`)(?<ticks>`{1,3})[^`]+\\k<ticks>';
const LINK_TARGET = '\\((?:https?:|[#/])';
// Passages are numbered from 1, so argv[0] and the interval [0, 1] cite nothing.
const FROM_ZERO = '(?<=\\w)\\[0\\]|\\[0[,-]';
const codeOrMarkers = new RegExp(
  `${CODE}|(?:(?<!\\s)\\s+)?(?!${FROM_ZERO})${MARKER}(?:[,、]? ?${MARKER}){0,30}(?!${LINK_TARGET})`,
  'g',
);
const numberOrRange = new RegExp(`(\\d+)(?: ?${RANGE_SIGN} ?(\\d+))?`, 'g');
const lookalike = `(?:${MARKER}|\\[\\d+\\])`;
const codeOrLookalikes = new RegExp(`${CODE}|${lookalike}{1,30}`, 'g');
const oneLookalike = new RegExp(lookalike, 'g');
const endsInJapanese = new RegExp(`[${JAPANESE}」』）]$`, 'u');

function numbersIn(markers: string): number[] {
  return [...markers.normalize('NFKC').matchAll(numberOrRange)].flatMap(([, first, last = first]) => {
    const [from, to] = [Number(first), Number(last)];
    return to < from ? [from, to] : Array.from({ length: to - from + 1 }, (_, step) => from + step);
  });
}

/** Takes the citation markers out of one sentence of a model's answer. Each number is given once, in order of use. */
export function readMarkers(sentence: string): { text: string; numbers: number[] } {
  const numbers = new Set<number>();
  const text = sentence.replace(codeOrMarkers, (found: string, ticks: string | undefined, at: number) => {
    if (ticks) return found;
    for (const number of numbersIn(found)) numbers.add(number);
    const touchesNextWord = /\w/.test(sentence.charAt(at + found.length));
    return touchesNextWord && /[!-~]/.test(sentence.charAt(at - 1)) ? ' ' : '';
  });
  return { text: text.trim(), numbers: [...numbers] };
}

function neutralised(text: string): string {
  return text.replace(codeOrLookalikes, (found: string, ticks: string | undefined, at: number) => {
    const isCode = ticks !== undefined || /[\w)\]]/.test(text.charAt(at - 1));
    return found.replace(oneLookalike, (marker) =>
      isCode ? `[ ${marker.slice(1, -1)} ]` : `(${marker.slice(1, -1)})`,
    );
  });
}

/** Writes a sentence with its markers before the closing punctuation. No other part of the result reads as a marker. */
export function withMarkers(text: string, numbers: readonly number[]): string {
  const sentence = neutralised(text.trim());
  if (numbers.length === 0) return sentence;
  const closing = /[.!?:。．！？：]+$/.exec(sentence.slice(-8))?.[0] ?? '';
  const body = sentence.slice(0, sentence.length - closing.length).trimEnd();
  const space = /[。．！？：]/.test(closing) || endsInJapanese.test(body.slice(-2)) ? '' : ' ';
  const markers = [...new Set(numbers)].map((number) => `[${number}]`).join('');
  return `${body}${space}${markers}${closing}`.trimStart();
}
