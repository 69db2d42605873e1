import type { KeywordWeights, Tuning } from '@shirabe/contracts';
import { languageOf, mentionsIn, terms } from '@shirabe/language';
import { answerKindOf } from './answer-kind.ts';
import { statementsIn, type Statement } from './statements.ts';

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
  /** How near each statement is to the question, by where it starts. It stands in for keywords across languages. */
  meanings?: Map<number, number>;
}

export type Signals = Tuning['quoting']['weights'];

/** A statement that could be quoted. */
export interface Candidate extends Statement {
  passage: QuotablePassage;
  /** The question's keywords that it holds, with their weights. */
  holds: Map<string, number>;
  /** Those that it has from its title, its headings or whatever introduces it. */
  given: Map<string, number>;
  signals: Signals;
  previous?: Candidate;
  next?: Candidate;
}

/** A support article restates the problem in the asker's own words, and then labels the part that answers. */
const labelsRemedy =
  /\b(?:answer|solution|resolution|resolving|workaround|remediation)\b[^.?]{0,20}$|(?:回答|対処法?|解決策|回避策)[:：]?$/i;

export const leansBack = /^(?:it|they|this|these|such|to do so|otherwise)\b|^(?:これ|それ|その|この)/i;

export function total(weights: Iterable<number>): number {
  return [...weights].reduce((sum, weight) => sum + weight, 0);
}

/** The weight of the keywords that none of the others has. */
export function beyond(held: Map<string, number> | undefined, ...others: Map<string, number>[]): number {
  return total(
    [...(held ?? [])].map(([keyword, weight]) => (others.some((one) => one.has(keyword)) ? 0 : weight)),
  );
}

function titleOf({ context }: QuotablePassage): string {
  return context.split(' > ', 1).join();
}

function pairsIn(all: string[]): Set<string> {
  return new Set(all.slice(1).map((term, at) => `${all[at] ?? ''} ${term}`));
}

/** Each costs as much as embedding the question. */
const MOST_COMPARED = 32;

/** Gives the first statements that are in another language than the question their nearness to it. */
export async function withMeanings(
  question: string,
  passages: QuotablePassage[],
  compare: (texts: string[]) => Promise<number[]>,
): Promise<QuotablePassage[]> {
  const foreign = passages
    .filter(({ text }) => languageOf(text) !== languageOf(question))
    .flatMap((passage) =>
      statementsIn(passage.text, passage.context).map((statement) => ({ ...statement, passage })),
    )
    .slice(0, MOST_COMPARED);
  if (foreign.length === 0) return passages;
  const nearness = await compare(foreign.map(({ text }) => text));
  const meanings = foreign.map(({ passage, span }, at) => ({
    passage,
    entry: [span.start, nearness[at] ?? 0] as const,
  }));
  return passages.map((passage) => ({
    ...passage,
    meanings: new Map(meanings.filter((one) => one.passage === passage).map(({ entry }) => entry)),
  }));
}

/** The statements of the passages, each with what speaks for its being the answer. */
export function candidatesFor(question: string, passages: QuotablePassage[], carried: string[]): Candidate[] {
  const kindIn = answerKindOf(question);
  const askedPairs = pairsIn(terms(question));
  const isAskedFor = mentionsIn(question);
  const leads = passages
    .slice(0, 2)
    .map((passage) => ({ title: titleOf(passage), mentions: mentionsIn(passage.text) }));

  return passages.flatMap((passage) => {
    const weights = passage.weights.map(
      ([keyword, weight]) => [keyword, carried.includes(keyword) ? weight / 4 : weight] as const,
    );
    const whole = total(weights.map(([, weight]) => weight));
    const heldBy = (all: string[]) => {
      const held = new Set(all);
      return new Map(
        weights.flatMap(([keyword, weight]) => (held.has(keyword) ? [[keyword, weight / whole]] : [])),
      );
    };
    const title = titleOf(passage);
    const isHop = !isAskedFor(title) && leads.some((lead) => lead.title !== title && lead.mentions(title));
    const candidates: Candidate[] = [];

    const statements = statementsIn(passage.text, passage.context).map((statement) => {
      const ownTerms = terms(statement.own ?? statement.text);
      return { statement, ownTerms, holds: heldBy(ownTerms) };
    });
    const holders = (keyword: string) => statements.filter(({ holds }) => holds.has(keyword)).length;

    for (const { statement, ownTerms, holds } of statements) {
      const { span, text, introduction, own = text, partners } = statement;
      const previous = partners ? undefined : candidates.at(-1);
      const given = heldBy(terms(`${passage.context} ${introduction}`));
      const kind = kindIn(own);
      const signals = {
        own: beyond(holds, given),
        repeated: total(holds.values()) - beyond(holds, given),
        given: total(given.values()),
        before: beyond(previous?.holds, holds, given),
        continues: leansBack.test(text) ? beyond(previous?.holds, holds, given) : 0,
        distinct: total(
          [...holds].map(([keyword, weight]) => (given.has(keyword) ? 0 : weight / holders(keyword))),
        ),
        phrase: pairsIn(ownTerms).intersection(askedPairs).size / Math.max(1, askedPairs.size),
        number: Number(kind.number),
        name: Number(kind.name),
        length: Math.log(Math.min(text.length, 300)),
        evidence: Math.log(Math.max(passage.evidence, 0.01)),
        rank: 1 / (1 + passage.rank),
        named: Number(isAskedFor(title)),
        hop: Number(isHop),
        opening: Number(candidates.length === 0),
        remedy: Number(!partners && labelsRemedy.test(introduction)),
        // A function's callers hold its name as well as it does.
        definition: statement.isDefinition ? total(holds.values()) : 0,
        meaning: passage.meanings?.get(span.start) ?? 0,
      };
      const candidate = { ...statement, passage, holds, given, signals, previous };
      if (previous) previous.next = candidate;
      candidates.push(candidate);
    }
    return candidates;
  });
}
