import { type Language, languageNames } from '@shirabe/language';
import { sameQuantity } from './conflicts.ts';
import { type Finding, refused, unsure } from './finding.ts';
import { closestSentences, type Source } from './sources.ts';
import type { Word } from './words.ts';

const MOST_EXCERPTS = 60;
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

function isNegative(words: readonly Word[]): boolean {
  return words.some(({ clause }) => clause.negations > 0);
}

/** Checks what survives translation (numbers, Latin names, negation) and leaves the rest to a judge. */
export function compareAcrossLanguages(
  words: readonly Word[],
  language: Language,
  sources: readonly Source[],
): Finding {
  const all = sources.flatMap(({ sentences }) => sentences);
  const isKnown = (word: Word): boolean =>
    sources.some(
      ({ byKey, context, text }) =>
        context.some((other) => sameQuantity(word, other)) ||
        byKey.get(word.key)?.some((sentence) => sentence.words.some((other) => sameQuantity(word, other))) ||
        (word.kind === 'number' &&
          new RegExp(`\\b${MONTHS[Number(word.key) - 1] ?? '(?!)'}\\b`, 'i').test(text)),
    );
  const survives = ({ kind, text }: Word): boolean =>
    kind === 'number' || kind === 'identifier' || (language === 'ja' && /^[a-z]/i.test(text));
  const unknown = words.find((word) => survives(word) && !isKnown(word));
  if (unknown) return refused(`The source does not mention "${unknown.text}".`);
  if (!all.some((sentence) => isNegative(sentence.words) === isNegative(words))) {
    return refused(isNegative(words) ? 'The source does not negate this.' : 'The source negates this.');
  }
  // The lexicon gives opposites one key in both languages.
  const sidesOf = ({ key }: Word): Word[] =>
    all.flatMap((one) => (one.keys.has(key) ? one.words.filter((other) => other.key === key) : []));
  const reversed = words.find((word) => {
    const others = word.side === undefined || isNegative(words) ? [] : sidesOf(word);
    return (
      others.length > 0 && others.every(({ side, clause }) => side !== word.side && clause.negations === 0)
    );
  });
  if (reversed) return refused(`The source says the opposite of "${reversed.text}".`);
  const theirs = languageNames[language === 'ja' ? 'en' : 'ja'];
  const open = unsure(
    `The sentence is in ${languageNames[language]} and its source in ${theirs}, so it could not be checked; quote the source instead.`,
    0,
    [...new Set([...closestSentences(words, sources), ...all.slice(0, MOST_EXCERPTS)])].slice(
      0,
      MOST_EXCERPTS,
    ),
  );
  return { ...open, isForeign: true };
}
