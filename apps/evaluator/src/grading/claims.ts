import type { Claim } from '@shirabe/contracts';
import { readMarkers, sentences } from '@shirabe/language';
import { withoutAdmissions } from './admissions.ts';
import { isFraming } from './lexicon.ts';
import { readWords } from './words.ts';

/** An answer's sentences, each as written and as the claim that it makes. */
export function readClaims(answer: string, sources: readonly string[]): { written: string; claim: Claim }[] {
  const lower = sources.join('\n').toLowerCase();
  return sentences(answer).map(({ start, end }) => {
    const written = answer.slice(start, end);
    const { text, numbers } = readMarkers(written);
    const rest = withoutAdmissions(text, (subject) => lower.includes(subject));
    const isEmptied = rest !== text && readWords(rest).every((word) => isFraming(word.text));
    return { written, claim: { text: isEmptied ? '' : rest, cites: numbers.map((number) => number - 1) } };
  });
}
