import { stored, useStored } from '../stored.ts';

export type Language = 'en' | 'ja';

const preferred = navigator.languages.find((tag) => /^(en|ja)\b/.test(tag))?.startsWith('ja') ? 'ja' : 'en';

/** Null follows the browser. */
export const chosenLanguage = stored<Language | null>('language', null);

export function currentLanguage(): Language {
  return chosenLanguage.get() ?? preferred;
}

export function useLanguage(): Language {
  return useStored(chosenLanguage) ?? preferred;
}

/** A feature's words. The Japanese must have the shape of the English; a string with blanks is a function. */
export function defineStrings<Shape>(en: Shape, ja: NoInfer<Shape>): Record<Language, Shape> {
  return { en, ja };
}

export function useStrings<Shape>(strings: Record<Language, Shape>): Shape {
  return strings[useLanguage()];
}

/** For English: "1 file", "2 files". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** The words for a value of one of the API's enums, which may grow. */
export function wordsFor(words: Record<string, string>, value: string): string {
  return (Object.hasOwn(words, value) ? words[value] : undefined) ?? value;
}
