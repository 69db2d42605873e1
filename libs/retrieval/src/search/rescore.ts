import type { KeywordWeights, Tuning } from '@shirabe/contracts';
import { bareTitle, mentionsIn, terms } from '@shirabe/language';
import { weightOf, type Overlap } from './overlap.ts';

/** So many of the best fused passages are read closely. Reading three times as many ranks no better. */
export const RESCORED = 20;
/** The passages whose mentions of other documents are followed. */
const LEADS = 2;
/** A title that makes up this share of a query's weight is its subject; a lighter one may be there by chance. */
const SUBJECT_SHARE = 1 / 3;

export interface Scored {
  passage: { title: string; text: string };
  fused: number;
  overlap: Overlap;
}

/** Returns what tells how surely a query names a title, from 0 to 1. */
export function titleNamedBy({
  query,
  weights,
}: {
  query: string;
  weights: KeywordWeights;
}): (title: string) => number {
  const isAskedFor = mentionsIn(query);
  return (title) => {
    if (!isAskedFor(title)) return 0;
    const held = new Set(terms(bareTitle(title)));
    return Math.min(1, weightOf(weights, (keyword) => held.has(keyword)) / SUBJECT_SHARE);
  };
}

/**
 * Raises the fused scores by what an index can't see: the query's words in one sentence and in their order,
 * a title that the query names, and a title that one of the best passages names, which is a question's second hop.
 */
export function rescore<One extends Scored>(
  fused: One[],
  { query, weights }: { query: string; weights: KeywordWeights },
  bonus: Tuning['retrieval']['bonus'],
): One[] {
  const named = titleNamedBy({ query, weights });
  const bestFirst = (a: One, b: One) => b.fused - a.fused;

  const read = fused
    .slice(0, RESCORED)
    .map((one) => ({
      ...one,
      fused:
        one.fused +
        bonus.coverage * one.overlap.coverage +
        bonus.sentence * one.overlap.sentence +
        bonus.phrase * one.overlap.phrase +
        bonus.title * named(one.passage.title),
    }))
    .sort(bestFirst);

  const leads = read.slice(0, LEADS).map((lead) => ({ lead, mentions: mentionsIn(lead.passage.text) }));
  const followed = read.map((one, at) => {
    const { title } = one.passage;
    const from = leads
      .slice(0, at)
      .find(({ lead, mentions }) => lead.passage.title !== title && mentions(title) && named(title) === 0);
    // The sort is stable, so a passage never passes the one that led to it.
    return from ? { ...one, fused: Math.min(from.lead.fused, one.fused + bonus.hop) } : one;
  });
  return [...followed.sort(bestFirst), ...fused.slice(RESCORED)];
}
