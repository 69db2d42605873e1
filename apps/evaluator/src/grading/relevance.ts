import { languageOf, questionKeywords, terms } from '@shirabe/language';

/** So many shared keywords put an answer on the subject, however long the question rambles. */
const ENOUGH = { en: 2, ja: 3 };
const ENOUGH_SHARE = 0.4;

/** Whether claims, with what backs them, are on the question's subject; undefined if only a model can tell. */
export function addresses(
  question: string,
  claims: string,
  backing: string,
  around: string,
): boolean | undefined {
  const asked = questionKeywords(question);
  const sharedWith = (text: string): number => new Set(terms(text)).intersection(new Set(asked)).size;
  const language = languageOf(question);
  const enough = Math.min(ENOUGH[language], ENOUGH_SHARE * asked.length);
  const shared = sharedWith(`${claims}\n${backing}`);
  // A terse answer shares little with its question, or nothing at all in a FAQ, but is drawn from a passage that shares more.
  if (shared >= enough || sharedWith(around) >= (shared > 0 ? enough : asked.length)) return true;
  // A line of Latin names may be quoted from a Japanese passage.
  return [claims, around].every((text) => !text || languageOf(text) === language) ? false : undefined;
}
