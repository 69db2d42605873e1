import { holdsText, isShort } from '@shirabe/cli/scoring';
import type { Tuning } from '@shirabe/contracts';
import { worthReading } from '@shirabe/router-agent/agents/assessor';
import { candidatesFor, type QuotablePassage } from '@shirabe/router-agent/agents/quotable';
import { quoteSentences } from '@shirabe/router-agent/agents/quoter';
import { weighed } from './fit-evidence.ts';
import type { Searched } from './fit-searches.ts';
import { fitWeights, named } from './fit-weights.ts';

/** The other signals are too rare in these sets to be fitted, and keep the weights that they have. */
const NAMES = [
  'own',
  'repeated',
  'given',
  'before',
  'continues',
  'distinct',
  'named',
  'phrase',
  'number',
  'name',
  'length',
  'evidence',
  'rank',
  'hop',
  'opening',
] as const;

export interface Quotable {
  set: string;
  question: string;
  answers: string[];
  passages: QuotablePassage[];
}

/** The answerable searches with an expected text, and the passages that the graph would hand the quoter. */
export function quotables(searches: Searched[], tuning: Tuning): Quotable[] {
  return searches
    .filter(({ kind, query }) => kind === 'own' && query.answer_in_text && query.answers.length > 0)
    .map((search) => {
      const { set, query, weights } = search;
      const matches = weighed(search, tuning).slice(0, tuning.answer.passages);
      const passages = worthReading(matches).map((match, place) => ({
        ...match.passage,
        place,
        evidence: match.evidence,
        rank: matches.indexOf(match),
        weights,
      }));
      return { set, ...query, passages };
    });
}

export function isQuoted({ question, answers, passages }: Quotable, { quoting }: Tuning): boolean {
  const answer = quoteSentences([{ text: question, passages }], [], quoting)
    .map(({ text }) => text)
    .join(' ');
  return holdsText(answer, answers) && isShort(answer);
}

/** A softmax over each question's sentences, towards those that hold an expected text. */
export function fitQuoter(all: Quotable[]): Record<string, number> {
  const usable = all.flatMap(({ set, question, answers, passages }) => {
    const candidates = candidatesFor(question, passages, []);
    const isRight = candidates.map(({ text }) => holdsText(text, answers));
    const rows = candidates.map(({ signals }) => NAMES.map((name) => signals[name]));
    return isRight.includes(true) ? [{ set, rows, isRight }] : [];
  });
  const examples = [...Map.groupBy(usable, ({ set }) => set).values()].flatMap((group) =>
    group.map((one) => ({ ...one, weight: 1 / Math.sqrt(group.length) })),
  );
  const slopes = (scores: number[], { isRight }: (typeof examples)[number]) => {
    const odds = scores.map(Math.exp);
    const [whole, right] = [odds, odds.filter((_, at) => isRight[at])].map((some) =>
      some.reduce((a, b) => a + b),
    );
    return odds.map((one, at) => one / (whole ?? 1) - (isRight[at] ? one / (right ?? 1) : 0));
  };
  return named(NAMES, fitWeights(examples, slopes, 1e-3));
}
