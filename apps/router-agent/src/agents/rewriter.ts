import { limits, type Passage } from '@shirabe/contracts';
import { contentWords, isEnglishWord, questionKeywords, spellableWords } from '@shirabe/language';
import { predict, signature } from '@shirabe/models';
import { z } from 'zod';
import { clipQuestion, type Model } from './model.ts';

type Spell = (
  words: string[],
) => Promise<{ word: string; spelling: string; distance: number; frequency: number }[]>;

/** A word on its own, not a piece of an identifier, a path or an address. Capitals inside mark a name. */
const plainWord = /(?<![\w'/\\@.-])[A-Za-z][a-z]{3,29}(?![\w/\\@]|['.-]\w)/g;
const capitalisedWord = /(?<=\w )[A-Z][a-z]+/g;
const MOST_WORDS = 20;

/**
 * Corrects a word only if it is neither English nor in the documents. "Salary" is not a misspelling of
 * "salivary" just because the documents never mention pay, and correcting it would answer another question.
 * Between spellings that are equally near, one in `nearby`, the text that the rest of the question found, wins.
 */
export async function correctSpelling(text: string, spell: Spell, nearby = ''): Promise<Map<string, string>> {
  const typed = [...new Set(text.match(plainWord)?.map((word) => word.toLowerCase()))];
  const unknown = typed.filter((word) => !isEnglishWord(word)).slice(0, MOST_WORDS);
  if (unknown.length === 0) return new Map();

  const names = new Set(text.match(capitalisedWord)?.map((word) => word.toLowerCase()));
  const nearbyWords = new Set(spellableWords(nearby));
  const isNearby = ({ spelling }: { spelling: string }) => Number(nearbyWords.has(spelling));
  const spellings = (await spell(unknown)).sort(
    (a, b) => a.distance - b.distance || isNearby(b) - isNearby(a) || b.frequency - a.frequency,
  );
  return new Map(
    unknown.flatMap((word): [string, string][] => {
      const best = spellings.find((one) => one.word === word);
      // A name that the documents lack is more likely another name than two slips away from one of theirs.
      const isOtherName = names.has(word) && (best?.distance ?? 0) > 1;
      return best && best.distance > 0 && !isOtherName ? [[word, best.spelling]] : [];
    }),
  );
}

export function respell(text: string, corrections: Map<string, string>): string {
  return text.replace(plainWord, (word) => {
    const meant = corrections.get(word.toLowerCase());
    if (!meant) return word;
    return /^[A-Z]/.test(word) ? meant.replace(/^./, (letter) => letter.toUpperCase()) : meant;
  });
}

const MOST_ADDED = 4;

/** The words that at least two of the nearest passages' titles and headings share, and the query lacks. */
export function headingTerms(query: string, nearest: Passage[]): string | undefined {
  const asked = new Set(questionKeywords(query));
  const words = nearest.flatMap(({ title, location }) =>
    contentWords(`${title} ${location.heading ?? ''}`.toLowerCase()),
  );
  const shared = [...new Set(words.filter((word, at) => words.indexOf(word) < at))];
  const added = shared.filter((word) => questionKeywords(word).some((keyword) => !asked.has(keyword)));
  return added.slice(0, MOST_ADDED).join(' ') || undefined;
}

const rewriter = signature({
  name: 'rewriter',
  description: 'Rewrites a question that found nothing into better search queries.',
  instructions:
    'A search of English and Japanese documents found nothing for this question. Write up to three other queries ' +
    'that ask for the same thing: in the words that a document would use, translated into the other language, ' +
    'or one for each part if it has several. Keep names, numbers and identifiers as they are.',
  input: z.object({ question: z.string() }),
  output: z.object({ queries: z.array(z.string()) }),
});

/** Undefined when the model has nothing new to try. */
export async function rephrase(model: Model, question: string): Promise<string[] | undefined> {
  const { queries } = await predict(
    model.chat,
    rewriter,
    { question: clipQuestion(model, question) },
    model.call,
  );
  const fresh = [...new Set(queries.map((query) => query.trim().slice(0, limits.questionCharacters)))].filter(
    (query) => query !== question && questionKeywords(query).length > 0,
  );
  return fresh.length > 0 ? fresh.slice(0, 3) : undefined;
}
