import { languageOf, questionKeywords, terms } from '@shirabe/language';

/** So many shared keywords put an answer on the subject, however long the question rambles. */
const ENOUGH = { en: 2, ja: 3 };
const ENOUGH_SHARE = 0.4;

/** Whether claims, with what backs them, are on the question's subject; undefined if only a model can tell. */
export function addresses(question: string, claims: string, backing: string): boolean | undefined {
  const asked = questionKeywords(question);
  const said = new Set(terms(`${claims}\n${backing}`));
  const shared = asked.filter((keyword) => said.has(keyword)).length;
  const language = languageOf(question);
  if (shared >= Math.min(ENOUGH[language], ENOUGH_SHARE * asked.length)) return true;
  return languageOf(claims) === language ? false : undefined;
}
