import { estimateTokens } from '@shirabe/documents';

/** Cuts near the middle: between words where there are any, and never inside a character. */
export function halve(text: string): [string, string] {
  const middle = Math.floor(text.length / 2);
  const gap = text.slice(middle, middle + Math.floor(middle / 2)).search(/(?<=[\s。、])/);
  const insideCharacter = (text.codePointAt(middle - 1) ?? 0) > 0xffff;
  const at = middle + (gap > 0 ? gap : Number(insideCharacter));
  return [text.slice(0, at), text.slice(at)];
}

/** The tokens of the window that are left for a text after its prefix. */
export function roomAfter(prefix: string, window: number): number {
  return window - estimateTokens(prefix) + estimateTokens('');
}

/** Some servers drop the end of a long text without a word, so none is sent that may not fit. */
export function windowsOf(text: string, room: number): string[] {
  if (text.length < 4 || estimateTokens(text) <= room) return [text];
  return halve(text).flatMap((half) => windowsOf(half, room));
}
