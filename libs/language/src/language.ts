export type Language = 'en' | 'ja';

/** The inside of a character class for Japanese script: kanji, kana and their repeat and length marks. */
export const JAPANESE = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー〆';

const japaneseCharacter = new RegExp(`[${JAPANESE}]`, 'gu');

/**
 * Japanese technical writing is full of English words, and English quotes the odd Japanese term,
 * so this weighs Japanese characters against English words rather than looking for either.
 */
export function languageOf(text: string): Language {
  const characters = text.match(japaneseCharacter)?.length ?? 0;
  if (characters === 0) return 'en';
  const words = text.match(/[a-z]+/gi)?.length ?? 0;
  const grammar = text.match(/\p{sc=Hiragana}/gu)?.length ?? 0;
  return characters + 2 * grammar > 2 * words ? 'ja' : 'en';
}

export const languageNames: Record<Language, string> = { en: 'English', ja: 'Japanese' };
