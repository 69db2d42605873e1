import type { KeywordWeights } from '@shirabe/contracts';
import { languageOf, terms, type Span } from '@shirabe/language';
import { statementsIn } from './statements.ts';

export interface QuotablePassage {
  /** The caller's own number for it. */
  place: number;
  text: string;
  /** Its title and headings. */
  context: string;
  evidence: number;
  /** Its rank in its collection's results. */
  rank: number;
  weights: KeywordWeights;
}

export interface Quote {
  place: number;
  span: Span;
  /** Without markup. */
  text: string;
  gap: string;
}

interface Candidate extends Omit<Quote, 'gap'> {
  /** The question's keywords that the sentence holds, with their weights. */
  holds: Map<string, number>;
  /** Those that it has from its title, its headings or whatever introduces it. */
  given: Map<string, number>;
  score: number;
  evidence: number;
  isRemedy: boolean;
  /** Of a row or a part of code, in place of its neighbours. */
  partners?: Span[];
  previous?: Candidate;
  next?: Candidate;
}

/** A support article restates the problem in the asker's own words, and then labels the part that answers. */
const labelsRemedy =
  /\b(?:answer|solution|resolution|resolving|workaround|remediation)\b[^.?]{0,20}$|(?:回答|対処法?|解決策|回避策)[:：]?$/i;
const leansBack = /^(?:it|they|this|these|such|to do so|otherwise)\b|^(?:これ|それ|その|この)/i;
const MOST_SENTENCES = 3;
const MOST_CHARACTERS = { en: 500, ja: 200 };
const asksForNumber =
  /\bhow (?:many|much|long|often|old|far|big|large|fast)\b|\bwhen\b|\bwhat (?:year|percent|time|version|port|temperature)|何[回年月日人個件分秒度歳時%％]|いつ|いく[つら]|どれ(?:くらい|だけ)|どのくらい/i;
const hasNumber =
  /\p{N}|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|daily|weekly|hourly|monthly)\b|[一二三四五六七八九十百千][回年月日人個件分秒度歳時万億つ]/iu;

function total(weights: Iterable<number>): number {
  return [...weights].reduce((sum, weight) => sum + weight, 0);
}

function share(weights: Iterable<[string, number]>, part: number): [string, number][] {
  return [...weights].map(([keyword, weight]) => [keyword, weight * part]);
}

function candidatesIn(passage: QuotablePassage, question: string, carried: string[]): Candidate[] {
  const weights = passage.weights.map(
    ([keyword, weight]) => [keyword, carried.includes(keyword) ? weight / 4 : weight] as const,
  );
  const whole = total(weights.map(([, weight]) => weight));
  const heldBy = (text: string) => {
    const held = new Set(terms(text));
    return new Map(
      weights.filter(([keyword]) => held.has(keyword)).map(([keyword, weight]) => [keyword, weight / whole]),
    );
  };
  const prior = 0.3 * passage.evidence + 0.25 / (1 + passage.rank);
  const candidates: Candidate[] = [];

  for (const statement of statementsIn(passage.text, passage.context)) {
    const { span, text, introduction, own = text, partners } = statement;
    const previous = partners ? undefined : candidates.at(-1);
    const holds = heldBy(own);
    const given = heldBy(`${passage.context} ${introduction}`);
    const credits = new Map([...share(previous?.holds ?? [], 0.4), ...share(given, 0.7), ...share(holds, 1)]);
    const fits = asksForNumber.test(question) && hasNumber.test(own) ? 0.25 : 0;
    const isRemedy = !partners && labelsRemedy.test(introduction);
    // A function's callers hold its name as well as it does.
    const defines = statement.isDefinition ? 0.2 * total(holds.values()) : 0;
    const score = total(credits.values()) + fits + defines + prior + (isRemedy ? 0.6 : 0);
    const candidate = {
      place: passage.place,
      span,
      text,
      holds,
      given,
      score,
      isRemedy,
      evidence: passage.evidence,
      partners,
      previous,
    };
    if (previous) previous.next = candidate;
    candidates.push(candidate);
  }
  return candidates;
}

/** The best sentence, then those that cover more of the question, complete it, or run it close. */
function pick(candidates: Candidate[], question: string): (Candidate & { isNeeded: boolean })[] {
  const [best, ...rest] = candidates.toSorted((a, b) => b.score - a.score);
  if (!best) return [];
  const picked = [best];
  const uncovered = ({ holds }: Candidate) =>
    total(
      [...holds]
        .filter(([keyword]) => !picked.some((one) => one.holds.has(keyword) || one.given.has(keyword)))
        .map(([, weight]) => weight),
    );
  const [complement] = rest.toSorted((a, b) => uncovered(b) + b.score / 10 - uncovered(a) - a.score / 10);
  if (complement && uncovered(complement) >= 0.25) picked.push(complement);

  // A lead-in is followed by its list, and "how" or "why" is seldom told in one sentence.
  const goesOn =
    best.isRemedy ||
    /[:：]$/.test(best.text) ||
    (/\b(?:how|why)\b|なぜ|どう|方法|手順/i.test(question) && !asksForNumber.test(question));
  const following = goesOn ? [best.next, best.next?.next] : [];
  const preceding = leansBack.test(best.text) ? [best.previous] : [];
  const partners = rest.filter(
    ({ place, span }) => place === best.place && best.partners?.some(({ start }) => start === span.start),
  );
  const close = rest.filter(
    ({ score, evidence }) => score >= best.score - 0.12 && evidence >= best.evidence - 0.2,
  );
  return [...new Set([...picked, ...preceding, ...following, ...partners, ...close])].flatMap((candidate) =>
    candidate ? [{ ...candidate, isNeeded: picked.includes(candidate) }] : [],
  );
}

/** The few sentences that answer, word for word. Each part of the question gets its best one before any gets a second. */
export function quoteSentences(
  parts: { text: string; passages: QuotablePassage[] }[],
  carried: string[],
): Quote[] {
  const inTurn = parts
    .flatMap(({ text, passages }, part) =>
      pick(
        passages.flatMap((passage) => candidatesIn(passage, text, carried)),
        text,
      ).map((candidate, rank) => ({ ...candidate, part, rank })),
    )
    .sort((a, b) => a.rank - b.rank);

  const chosen: typeof inTurn = [];
  for (const candidate of inTurn) {
    const length = total([...chosen, candidate].map(({ text }) => text.length + ' [1] '.length));
    const hasRoom =
      chosen.length < MOST_SENTENCES &&
      (candidate.isNeeded || length <= MOST_CHARACTERS[languageOf(candidate.text)]);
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
