import type { ragMessages } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import editDistance from 'damerau-levenshtein';
import type { z } from 'zod';
import type { Lookup } from './search.ts';
import { chooseKeywords } from '../indexes/choice.ts';
import { openKeywordIndex } from '../indexes/stores.ts';

export type Spelling = z.infer<typeof ragMessages.spell.reply>[number];

export interface Misspelt {
  scope: Lookup['scope'];
  words: string[];
}

const COUNT_UP_TO = 50;

/** Two slips in a short word leave too little of it to go by. */
function slipsAllowed(word: string): number {
  return word.length >= 8 ? 2 : 1;
}

/** Letters in the wrong order are the likeliest slip: "mnay" is "many" rather than "may". */
function slips(word: string, spelling: string): number {
  const { steps } = editDistance(word, spelling);
  return steps > 0 && [...word].sort().join() === [...spelling].sort().join() ? steps - 0.5 : steps;
}

/** Whether a spelling can be near enough, at a small part of the cost of measuring: each letter that the word lacks is a slip. */
function mayBeNear(word: string, spelling: string): boolean {
  let spare = slipsAllowed(word);
  if (Math.abs(spelling.length - word.length) > spare) return false;
  for (const letter of spelling) if (!word.includes(letter) && --spare < 0) return false;
  return true;
}

/** For each word, the nearest spellings in the passages in scope. */
export async function spell(db: Database, { scope, words }: Misspelt): Promise<Spelling[]> {
  const { wanted, whole: record = wanted } = await chooseKeywords(db, scope.collectionId);
  if (!record) return [];
  const index = openKeywordIndex(db, record.id);
  const byInitial = new Map<string, string[]>();
  const spellings: Spelling[] = [];

  for (const word of words) {
    // People seldom miss a word's first letter, but they do swap it with the second.
    const initials = [...new Set(word.slice(0, 2))];
    for (const letter of initials)
      if (!byInitial.has(letter)) byInitial.set(letter, await index.wordsStartingWith(letter));
    const near = initials
      .flatMap((letter) => byInitial.get(letter) ?? [])
      .filter((spelling) => mayBeNear(word, spelling))
      .map((spelling) => ({ word, spelling, distance: slips(word, spelling) }))
      .filter(({ distance }) => distance <= slipsAllowed(word));
    const counted: Spelling[] = [];
    for (const one of near)
      counted.push({ ...one, frequency: await index.countWord(one.spelling, scope, COUNT_UP_TO) });
    const present = counted.filter(({ frequency }) => frequency > 0);
    const nearest = Math.min(...present.map(({ distance }) => distance));
    spellings.push(...present.filter(({ distance }) => distance === nearest));
  }
  return spellings;
}
