import type { Turn } from '@shirabe/contracts';
import { contentWords, questionKeywords, terms } from '@shirabe/language';

// How a follow-up is read with no chat model.

const pronoun = /\b(?:it|its|they|them|their|he|she|his|her|the same)\b|それ|これ|あれ|そこ/i;
const demonstrative = /\b(?:that|those|this|these|then)\b|その|この/i;
const fragment = /^(?:and|but|what about|how about) (?:for|in|on|with|without|if|when|at)\b|の場合は[?？]?$/i;
const connective = /^(?:and|but|also|what about|how about)\b|^(?:では|じゃあ)/i;

export const refersBack = new RegExp(
  [pronoun, demonstrative, fragment, connective].map(({ source }) => source).join('|'),
  'i',
);

/** A question with more words than this names its own subject, whatever pronouns it uses. */
const OWN_SUBJECT_WORDS = 4;
/** "That plan" is an earlier one, but "this Acme gateway v2" says which it is. */
const NAMING_WORDS = 2;
const CARRIED_WORDS = 6;

/** Whether a question needs the last one's subject, going by its wording. If it only `may`, the documents decide. */
export function leansOnLast(question: string): 'does' | 'may' | 'no' {
  const words = contentWords(question).length;
  if (words === 0) return 'does';
  if (words > OWN_SUBJECT_WORDS || !refersBack.test(question)) return 'no';
  const points =
    pronoun.test(question) ||
    fragment.test(question) ||
    (words <= NAMING_WORDS && demonstrative.test(question));
  return points ? 'does' : 'may';
}

export function carrySubject(
  question: string,
  lastQuestion: string,
): { question: string; carried: string[] } {
  const own = questionKeywords(question);
  const subject = contentWords(lastQuestion)
    .filter((word) => !questionKeywords(word).every((keyword) => own.includes(keyword)))
    .slice(-CARRIED_WORDS)
    .join(' ');
  if (subject === '') return { question, carried: [] };
  return { question: `${question} (${subject})`, carried: questionKeywords(subject) };
}

/** The last of a run of questions, with the subject that was handed down to it. */
export function lastStandalone(questions: string[]): string | undefined {
  const [first, ...rest] = questions;
  if (first === undefined) return undefined;
  return rest.reduce(
    (last, next) => (leansOnLast(next) === 'does' ? carrySubject(next, last).question : next),
    first,
  );
}

const RECENT_TURNS = 10;
const TURN_CHARACTERS = 2000;
const ANSWER_WEIGHT = 0.5;
/** What is left of a word's weight one exchange later. */
const FADING = 0.6;
const TOPIC_WORDS = 12;
const SHARED_WORDS = 4;

/** What the conversation has been about, beyond the question's own words: those that recur and are recent come first. */
export function topicWords(question: string, turns: Turn[]): string[] {
  const own = new Set(questionKeywords(question));
  const found = new Map<string, { word: string; weight: number }>();
  for (const [back, { role, content }] of turns.slice(-RECENT_TURNS).reverse().entries()) {
    const weight = (role === 'user' ? 1 : ANSWER_WEIGHT) * FADING ** Math.floor(back / 2);
    const words = contentWords(content.slice(0, TURN_CHARACTERS).replace(/\[\d+\]/g, ''));
    const byKeywords = Map.groupBy(words, (word) => questionKeywords(word).join(' '));
    for (const [key, [word = '']] of byKeywords) {
      if (key.split(' ').every((keyword) => own.has(keyword))) continue;
      const earlier = found.get(key) ?? { word, weight: 0 };
      found.set(key, { ...earlier, weight: earlier.weight + weight });
    }
  }
  return [...found.values()]
    .sort((a, b) => b.weight - a.weight)
    .slice(0, TOPIC_WORDS)
    .map(({ word }) => word);
}

function heldBy(text: string, words: string[]): string[] {
  const held = new Set(terms(text));
  return words.filter((word) => questionKeywords(word).every((keyword) => held.has(keyword)));
}

/**
 * The conversation's words that are in the passage which the question finds by itself. After a change of subject
 * there are none, or they point where the question already did, so they can't drag it back.
 */
export function sharedTopic<Found extends { text: string; matched: string[] }>(
  question: string,
  lastQuestion: string,
  turns: Turn[],
  [best, ...rest]: Found[],
): { found: Found; words: string[] } | undefined {
  if (!best) return undefined;
  const own = new Set(questionKeywords(question));
  const subject = contentWords(lastQuestion).filter(
    (word) => !questionKeywords(word).some((one) => own.has(one)),
  );
  // "What is the timeout?" fits many passages equally, and means the one on what was just asked about.
  const isMeant = ({ text, matched }: Found) =>
    matched.length === own.size && heldBy(text, subject).length >= Math.max(1, subject.length / 2);
  const found = (heldBy(best.text, subject).length === 0 ? rest.find(isMeant) : undefined) ?? best;
  const words = heldBy(found.text, topicWords(question, turns)).slice(0, SHARED_WORDS);
  return words.length > 0 ? { found, words } : undefined;
}

/** Whether a text holds a word that the user never typed, and so may have come from an earlier answer. */
export function drawsOnAnswers(text: string, question: string, turns: Turn[]): boolean {
  const typed = turns
    .filter(({ role }) => role === 'user')
    .slice(-RECENT_TURNS)
    .map(({ content }) => content.slice(0, TURN_CHARACTERS));
  return !new Set(terms(text)).isSubsetOf(new Set(terms([question, ...typed].join('\n'))));
}
