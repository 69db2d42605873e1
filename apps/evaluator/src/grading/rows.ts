import type { Sentence } from './sources.ts';
import { keysOf, readWords, type Word } from './words.ts';

/** Objects to a claim that names one column of a row and gives the number from another, which it doesn't name. */
export function findWrongColumn(words: readonly Word[], { row }: Sentence): string | undefined {
  const claimed = keysOf(words);
  const isClaimed = (own: Word[]): boolean => own.length > 0 && own.every(({ key }) => claimed.has(key));
  const cells = (row?.values ?? []).flatMap((value, column) => {
    const name = row?.names[column] ?? '';
    const numbers = readWords(value).filter(({ kind }) => kind === 'number');
    const cell = { name, value, isNamed: isClaimed(readWords(name)), isGiven: isClaimed(numbers) };
    return name && numbers.length > 0 ? [cell] : [];
  });
  const named = cells.find(({ isNamed, isGiven }) => isNamed && !isGiven);
  const given = cells.findLast(({ isNamed, isGiven }) => isGiven && !isNamed);
  return (
    named &&
    given &&
    `The source gives "${named.value}" for "${named.name}"; "${given.value}" is its "${given.name}".`
  );
}
