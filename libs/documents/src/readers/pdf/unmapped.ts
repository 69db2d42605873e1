import type { Fragment } from './layers.ts';

// For a font with no table from glyphs to Unicode, pdf.js gives each glyph's number as a character and doesn't say
// so. The numbers show as control and private characters, or leap between scripts as no language does.

interface Tally {
  characters: number;
  odd: number;
  nuls: number;
  letters: number;
  vowels: number;
}

const NO_CHARACTER = /[\p{Cc}\p{Co}\p{Cn}\p{Cs}\ufffd]/u;
/** From Greek to the last of the Indic and South-East Asian scripts, where the glyph numbers of large fonts fall. */
const isInSmallScript = (code: number): boolean => code >= 0x370 && code < 0x1d00;
const isRareKanji = (code: number): boolean => code >= 0x3400 && code < 0x4e00;
const isShared = (code: number): boolean => code < 0x370 || (code >= 0x1d00 && code < 0x2c00);

function leaps(from: number, to: number): boolean {
  if (isShared(from) || isShared(to)) return false;
  return isRareKanji(to) || ((isInSmallScript(from) || isInSmallScript(to)) && Math.abs(from - to) > 0x180);
}

function isUnmapped({ characters, odd, nuls, letters, vowels }: Tally): boolean {
  if (nuls * 2 > characters || (odd > 1 && odd > characters * 0.1)) return true;
  // Glyph numbers of a Latin font are letters too, but the wrong ones.
  return odd > 0 && odd > characters * 0.005 && letters >= 20 && vowels < letters * 0.22;
}

/** The fonts of a page whose text would be garbage. */
export function unmappedFonts(fragments: readonly Fragment[]): Set<string> {
  const tallies = new Map<string, Tally>();
  let previous = 0;
  for (const { font, text } of fragments) {
    const tally = tallies.get(font) ?? { characters: 0, odd: 0, nuls: 0, letters: 0, vowels: 0 };
    tallies.set(font, tally);
    for (const character of text) {
      const code = character.codePointAt(0) ?? 0;
      if (character === ' ') continue;
      tally.characters++;
      if (code === 0) tally.nuls++;
      else if (code > 0x20 && code < 0x7f) {
        if (/[a-z]/i.test(character)) tally.letters++;
        if (/[aeiouy]/i.test(character)) tally.vowels++;
      } else if (NO_CHARACTER.test(character) || leaps(previous, code)) tally.odd++;
      previous = code;
    }
  }
  return new Set([...tallies].filter(([, tally]) => isUnmapped(tally)).map(([font]) => font));
}
