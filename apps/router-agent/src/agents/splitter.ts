import { contentWords } from '@shirabe/language';
import { refersBack } from './follow-ups.ts';

const ASKING = 'what|how|why|when|where|which|who';
const seam = new RegExp(
  `(?<=[?？]|か。)\\s*(?:(?:and|also)\\b,?|また、?|そして、?)?|[,;]?\\s+and\\s+(?=(?:${ASKING})\\b)|,\\s+and\\s+(?=(?:is|are|does|do|did|can)\\b)|(?<=か|で|と)、(?:また、?|そして、?)?|、また、?`,
  'i',
);

const asks = new RegExp(
  `^(?:${ASKING}|is|are|does|do|did|can|by how)\\b|[?？]$|何|どの|どれ|どう|どこ|いつ|いくつ|いくら|なぜ|誰`,
  'i',
);

const LONGEST_SPLIT = 400;
const MOST_PARTS = 3;

/**
 * The separate things that a question asks, so that each can go to its own collection.
 * It stays whole unless every part names a subject of its own.
 */
export function splitQuestion(question: string): string[] {
  if (question.length > LONGEST_SPLIT) return [question];
  const parts = question
    .split(seam)
    .map((part) => part.trim())
    .filter(Boolean);
  const standAlone = parts.every(
    (part, at) => asks.test(part) && contentWords(part).length >= 2 && (at === 0 || !refersBack.test(part)),
  );
  return parts.length > 1 && parts.length <= MOST_PARTS && standAlone ? parts : [question];
}
