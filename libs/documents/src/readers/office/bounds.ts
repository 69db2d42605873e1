import { limits, ShirabeError } from '@shirabe/contracts';

const figure = (count: number): string => count.toLocaleString('en');

export function checkPages(count: number, unit: 'pages' | 'slides'): void {
  if (count <= limits.pages) return;
  throw new ShirabeError(
    'too_large',
    `It has ${figure(count)} ${unit}, and the limit is ${figure(limits.pages)}. Split it.`,
  );
}

/** A small file can expand to any amount of text, so readers call this as they go. */
export function checkText(characters: number): void {
  if (characters <= limits.textCharacters) return;
  throw new ShirabeError(
    'too_large',
    `Its text is over the limit of ${figure(limits.textCharacters)} characters. Split it.`,
  );
}
