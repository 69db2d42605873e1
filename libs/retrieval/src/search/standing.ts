import type { KeywordWeights } from '@shirabe/contracts';
import { mentionsIn, nameKeywords } from '@shirabe/language';
import { weightOf } from './overlap.ts';
import { titleNamedBy, type Scored } from './rescore.ts';

/** How a passage stands among the others that a search found. */
export interface Standing {
  /** How far its score is ahead of the crowd. When the answer is missing, many documents match about as well. */
  lead: number;
  /** The weight of the query that a passage linked to it adds: the other half of a question of two hops. */
  linked: number;
  /** Whether the query names its title, from 0 to 1. */
  title: number;
  /** The root of the share of the query's names and numbers that it and a linked passage lack: one is nearly as bad as all. */
  missing_names: number;
}

/** Only so many of the best passages are compared. */
const NEIGHBOURS = 8;
/** A couple of other documents may well be part of the answer, so the crowd starts at the third. */
const CROWD_FROM = 2;
const LONGEST_LEAD = 1.2;

/** Returns what tells the standing of one of the ranked passages. */
export function standingAmong(
  ranked: Scored[],
  asked: { query: string; weights: KeywordWeights },
): (one: Scored) => Standing {
  const { query, weights } = asked;
  const named = titleNamedBy(asked);
  const neighbours = new Map(
    ranked
      .slice(0, NEIGHBOURS)
      .map((one) => [one, { mentions: mentionsIn(one.passage.text), isNamed: named(one.passage.title) > 0 }]),
  );
  const documents = Map.groupBy(neighbours.keys(), ({ passage }) => passage.title);
  // Past its first line, a question has its story and logs.
  const names = new Set(nameKeywords(query.split('\n', 1).join()));
  const allNames = weightOf(weights, (keyword) => names.has(keyword));

  return (one) => {
    const { title } = one.passage;
    const own = neighbours.get(one);
    const linked = [...neighbours].filter(
      ([{ passage }, other]) =>
        own &&
        (passage.title === title ||
          (own.isNamed && other.isNamed) ||
          own.mentions(passage.title) ||
          other.mentions(title)),
    );
    const [pair = { held: new Set(one.overlap.matched), coverage: one.overlap.coverage }] = linked
      .map(([{ overlap }]) => new Set([...one.overlap.matched, ...overlap.matched]))
      .map((held) => ({ held, coverage: weightOf(weights, (keyword) => held.has(keyword)) }))
      .sort((a, b) => b.coverage - a.coverage);
    const crowd = [...documents].filter(([other]) => other !== title)[CROWD_FROM]?.[1][0];
    const missing = weightOf(weights, (keyword) => names.has(keyword) && !pair.held.has(keyword));
    return {
      lead: Math.min(LONGEST_LEAD, one.fused - ((crowd ?? [...neighbours.keys()].at(-1))?.fused ?? 0)),
      linked: pair.coverage - one.overlap.coverage,
      title: named(title),
      missing_names: allNames > 0 ? Math.sqrt(missing / allNames) : 0,
    };
  };
}
