import type { Fragment } from './layers.ts';

// For a font with no table from glyphs to Unicode, pdf.js gives each glyph's number as a character and doesn't say
// so. The numbers show as control and private characters, or leap between scripts as no language does.

interface Tally {
  fragments: number;
  characters: number;
  odd: number;
  nuls: number;
  accented: number;
  letters: number;
  vowels: number;
}

const NO_CHARACTER = /[\p{Cc}\p{Co}\p{Cn}\p{Cs}\ufffd]/u;
/** Where each family of scripts ends. Those with no name, such as digits and symbols, go with any other. */
const FAMILIES: [end: number, name?: string][] = [
  [0xbf],
  [0xd6, 'latin'],
  [0xd7],
  [0x2af, 'latin'],
  [0x3ff],
  [0x52f, 'cyrillic'],
  [0x8ff, 'semitic'],
  [0xdff, 'indic'],
  [0x1cff, 'rare'],
  [0x2bff],
  [0x2e7f, 'rare'],
  [0x3130, 'cjk'],
  [0x33ff],
  [0x4dff, 'rare'],
  [0x9fff, 'cjk'],
  [0xabff, 'rare'],
  [0xd7ff, 'cjk'],
];

function familyOf(code: number): string | undefined {
  return FAMILIES.find(([end]) => code <= end)?.[1];
}

function count(tally: Tally, text: string): void {
  let previous: string | undefined;
  tally.fragments++;
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    const family = familyOf(code);
    if (character !== ' ') tally.characters++;
    if (code === 0) tally.nuls++;
    else if (code >= 0x20 && code < 0x7f) {
      if (/[a-z]/i.test(character)) tally.letters++;
      if (/[aeiouy]/i.test(character)) tally.vowels++;
    } else if (NO_CHARACTER.test(character) || (family && previous && family !== previous)) tally.odd++;
    else if (family === 'latin') tally.accented++;
    previous = family;
  }
}

function isUnmapped({ fragments, characters, odd, nuls, accented, letters, vowels }: Tally): boolean {
  // A font of formulas, set a letter or two at a time, often lacks a few symbols and is right about the rest.
  const isProse = characters >= fragments * 3;
  if (nuls * 2 > characters || (odd > 1 && odd > characters * (isProse ? 0.08 : 0.4))) return true;
  if (characters >= 20 && accented > characters * 0.7) return true;
  // Glyph numbers of a Latin font are letters too, but the wrong ones.
  return isProse && odd > characters * 0.005 && letters >= 20 && vowels < letters * 0.22;
}

/** The fonts of a page whose text would be garbage. */
export function unmappedFonts(fragments: readonly Fragment[]): Set<string> {
  const tallies = new Map<string, Tally>();
  for (const { font, text } of fragments) {
    const tally = tallies.get(font) ?? {
      fragments: 0,
      characters: 0,
      odd: 0,
      nuls: 0,
      accented: 0,
      letters: 0,
      vowels: 0,
    };
    tallies.set(font, tally);
    count(tally, text);
  }
  const all = [...tallies.values()];
  const total = (some: Tally[]): number => some.reduce((sum, { characters }) => sum + characters, 0);
  // A font with only a heading in it shows too little, so among garbage it gets no benefit of the doubt.
  const isAmongGarbage = total(all.filter(isUnmapped)) * 2 > total(all);
  const isDoubtful = ({ characters, odd, accented }: Tally): boolean =>
    characters < 20 || (odd + accented) * 20 > characters;
  return new Set(
    [...tallies]
      .filter(([, tally]) => isUnmapped(tally) || (isAmongGarbage && isDoubtful(tally)))
      .map(([font]) => font),
  );
}
