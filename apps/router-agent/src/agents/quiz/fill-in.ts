import type { Difficulty } from '@shirabe/contracts';
import type { Span } from '@shirabe/language';
import { sortBy } from 'es-toolkit';
import { blanksIn, type Blank } from './blanks.ts';
import { gist, spread, type Fact } from './facts.ts';
import { wrongChoices, type Neighbour } from './wrong-choices.ts';

export const GAP = '_____';

export interface Written {
  question: string;
  answer: string;
  wrong: string[];
  explanation: string;
  /** A place in the material. */
  source: number;
  span?: Span;
}

/** Wrong choices come from this many facts on either side, which keeps the work in proportion to the material. */
const REACH = 25;
/** Such a sentence leans on another, or on a link, which the question won't show. */
const LEANS = /^(?:(?:It|They|This|That|These|Those|He|She|Such|Then|Otherwise)\b|[こそ][のれ])|[:：]$|:\/\//;

function* questionsOn(
  { text, source, span }: Fact,
  own: Blank[],
  neighbours: Neighbour[],
  difficulty: Difficulty,
): Generator<Written & { rank: number }> {
  for (const blank of sortBy(own, ['rank', ({ text: hidden }) => -hidden.length])) {
    const [before, after] = [text.slice(0, blank.start), text.slice(blank.start + blank.text.length)];
    const isGivenAway = blank.kind !== 'number' && gist(`${before} ${after}`).includes(gist(blank.text));
    const wrong = isGivenAway ? undefined : wrongChoices(text, blank, neighbours, difficulty);
    if (!wrong) continue;
    const rank = blank.rank + (LEANS.test(text) ? 3 : 0);
    yield {
      question: before + GAP + after,
      answer: blank.text,
      wrong,
      explanation: text,
      source,
      span,
      rank,
    };
  }
}

/**
 * Up to `count` questions that hide a part of a fact, one to a fact: numbers and names before plain words, and
 * spread over the material. `isFresh` turns down what has been tried.
 */
export function fillInQuestions(
  facts: Fact[],
  { count, difficulty }: { count: number; difficulty: Difficulty },
  isFresh: (question: Written) => boolean,
): Written[] {
  const blanks = facts.map(({ text }) => blanksIn(text));
  const best = facts.flatMap((fact, at) => {
    const from = Math.max(0, at - REACH);
    const neighbours = blanks
      .slice(from, at + REACH + 1)
      .flatMap((others, place) =>
        others.map((other) => ({ ...other, distance: Math.abs(from + place - at) })),
      );
    return questionsOn(fact, blanks[at] ?? [], neighbours, difficulty).find(isFresh) ?? [];
  });
  const chosen: Written[] = [];
  for (const [, equals] of sortBy([...Map.groupBy(best, ({ rank }) => rank)], [([rank]) => rank])) {
    if (chosen.length < count)
      chosen.push(...spread(equals, count - chosen.length).map(({ rank, ...question }) => question));
  }
  return chosen;
}
