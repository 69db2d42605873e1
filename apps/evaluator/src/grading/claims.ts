import type { Claim } from '@shirabe/contracts';
import { readMarkers, sentences } from '@shirabe/language';

/** An answer's sentences, each as written and as the claim that it makes. */
export function readClaims(answer: string): { written: string; claim: Claim }[] {
  return sentences(answer).map(({ start, end }) => {
    const written = answer.slice(start, end);
    const { text, numbers } = readMarkers(written);
    return { written, claim: { text, cites: numbers.map((number) => number - 1) } };
  });
}
