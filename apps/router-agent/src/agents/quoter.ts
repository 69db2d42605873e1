import { defaultTuning, type Tuning } from '@shirabe/contracts';
import { languageOf, type Span } from '@shirabe/language';
import { asksForNumber } from './answer-kind.ts';
import {
  beyond,
  candidatesFor,
  leansBack,
  total,
  type Candidate,
  type QuotablePassage,
  type Signals,
} from './quotable.ts';

export type { QuotablePassage };

export interface Quote {
  place: number;
  span: Span;
  /** Without markup. */
  text: string;
  gap: string;
}

const MOST_SENTENCES = 3;
const MOST_CHARACTERS = { en: 500, ja: 200 };

/** The log-odds, against other statements, that this one holds the answer. */
function scoreOf({ signals }: Candidate, weights: Signals): number {
  return total((Object.keys(weights) as (keyof Signals)[]).map((name) => weights[name] * signals[name]));
}

/** The best sentence, then those that complete it, cover more of the question, or run it close. */
function pick(
  candidates: Candidate[],
  question: string,
  { weights, margin }: Tuning['quoting'],
): Candidate[] {
  const scored = candidates
    .map((candidate) => ({ candidate, score: scoreOf(candidate, weights) }))
    .sort((a, b) => b.score - a.score);
  const [first, ...others] = scored;
  if (!first) return [];
  const best = first.candidate;
  const rest = others.map(({ candidate }) => candidate);

  const uncovered = ({ holds }: Candidate) => beyond(holds, best.holds, best.given);
  const complement = rest.find(
    (candidate) =>
      uncovered(candidate) >= 0.25 &&
      (candidate.passage.rank === 0 || candidate.passage.evidence >= best.passage.evidence / 3),
  );
  // The other document of a question that compares two, or that reaches one through another.
  const otherHalf = rest.find(
    (candidate) =>
      candidate.passage.context !== best.passage.context &&
      candidate.signals.named + candidate.signals.hop > 0 &&
      uncovered(candidate) > 0,
  );
  const continuation = best.next && leansBack.test(best.next.text) ? best.next : undefined;
  // A lead-in is followed by its list, and "how" or "why" is seldom told in one sentence.
  const goesOn =
    best.signals.remedy > 0 ||
    /[:：]$/.test(best.text) ||
    (/\b(?:how|why)\b|なぜ|どう|方法|手順/i.test(question) && !asksForNumber(question));
  const following = goesOn ? [best.next, best.next?.next] : [];
  const preceding = leansBack.test(best.text) ? best.previous : undefined;
  const partners = rest.filter(
    ({ passage, span }) =>
      passage === best.passage && best.partners?.some(({ start }) => start === span.start),
  );
  // The less of the question the best one holds, the likelier it is that the answer is in another.
  const doubt = 1 - total(new Map([...best.given, ...best.holds]).values());
  const close = others
    .filter(({ score }) => first.score - score <= margin.sure + margin.doubtful * doubt)
    .map(({ candidate }) => candidate)
    .filter(({ signals }) => signals.number >= best.signals.number);
  const picked = [
    best,
    ...partners,
    otherHalf,
    close[0],
    complement,
    preceding,
    ...following,
    doubt > 0 ? continuation : undefined,
    ...close,
  ];
  return [...new Set(picked)].filter((candidate) => candidate !== undefined);
}

/** The few sentences that answer, word for word. Each part of the question gets its best one, however long, before any gets a second. */
export function quoteSentences(
  parts: { text: string; passages: QuotablePassage[] }[],
  carried: string[],
  tuning = defaultTuning.quoting,
): Quote[] {
  const inTurn = parts
    .flatMap(({ text, passages }, part) =>
      pick(candidatesFor(text, passages, carried), text, tuning).map(({ passage, span, text }, rank) => ({
        place: passage.place,
        span,
        text,
        part,
        rank,
      })),
    )
    .sort((a, b) => a.rank - b.rank);

  const chosen: typeof inTurn = [];
  for (const candidate of inTurn) {
    const texts = [...chosen, candidate].map(({ text }) => `${text} [1]`).join(' ');
    const hasRoom =
      chosen.length < MOST_SENTENCES &&
      (candidate.rank === 0 || texts.length <= MOST_CHARACTERS[languageOf(texts)]);
    if (hasRoom && !chosen.some(({ text }) => text === candidate.text)) chosen.push(candidate);
  }

  const firstUse = (place: number) => chosen.findIndex((one) => one.place === place);
  const ordered = chosen.toSorted(
    (a, b) => a.part - b.part || firstUse(a.place) - firstUse(b.place) || a.span.start - b.span.start,
  );
  return ordered.map(({ place, span, text }, at) => {
    const before = ordered[at - 1]?.text ?? '';
    return { place, span, text, gap: before.endsWith('。') ? '' : /[.!]$/.test(before) ? ' ' : '\n' };
  });
}
