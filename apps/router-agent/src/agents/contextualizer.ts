import { limits, type Turn } from '@shirabe/contracts';
import { predict, signature } from '@shirabe/models';
import { contentWords, questionKeywords } from '@shirabe/language';
import { z } from 'zod';
import { clipQuestion, recentTurns, type Model } from './model.ts';

const contextualizer = signature({
  name: 'contextualizer',
  description: 'Rewrites a follow-up so that it can be understood without the conversation.',
  instructions:
    'Rewrite the latest message as one question that stands alone, in the language that it is written in. ' +
    'Replace words such as "it" or "that" with what they mean in the conversation. ' +
    'If it already stands alone, or changes the subject, return it unchanged. Do not answer it.',
  input: z.object({ conversation: z.array(z.string()), message: z.string() }),
  output: z.object({ question: z.string().trim().min(1) }),
  examples: [
    {
      input: {
        conversation: ['user: What does the exporter do?', 'assistant: It writes daily reports.'],
        message: 'Where does it put them?',
      },
      output: { question: 'Where does the exporter put the daily reports?' },
    },
  ],
});

export async function restateFollowUp(model: Model, message: string, turns: Turn[]): Promise<string> {
  const input = { conversation: recentTurns(model, turns), message: clipQuestion(model, message) };
  const { question } = await predict(model.chat, contextualizer, input, model.call);
  return question.slice(0, limits.questionCharacters);
}

export const refersBack =
  /\b(?:it|its|they|them|their|that|those|this|these|he|she|his|her|the same|then)\b|^(?:and|but|also|what about|how about)\b|それ|その|これ|この|あれ|そこ|^(?:では|じゃあ)|の場合は[?？]?$/i;

/** A question with more keywords than this names its own subject, whatever pronouns it uses. */
const OWN_SUBJECT_KEYWORDS = 4;
const CARRIED_WORDS = 6;

/** With no model: a short question that refers back takes the last question's subject with it. */
export function carrySubject(
  question: string,
  lastQuestion: string,
): { question: string; carried: string[] } {
  const own = questionKeywords(question);
  const isFollowUp =
    own.length === 0 || (refersBack.test(question) && contentWords(question).length <= OWN_SUBJECT_KEYWORDS);
  const subject = contentWords(lastQuestion)
    .filter((word) => !questionKeywords(word).every((keyword) => own.includes(keyword)))
    .slice(-CARRIED_WORDS)
    .join(' ');
  if (!isFollowUp || subject === '') return { question, carried: [] };
  return { question: `${question} (${subject})`, carried: questionKeywords(subject) };
}
