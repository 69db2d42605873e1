import type { KeywordWeights, Match, Tuning } from '@shirabe/contracts';
import { isIdentifier } from '@shirabe/language';
import type { Overlap } from './overlap.ts';
import type { Scored } from './rescore.ts';
import { standingAmong, type Standing } from './standing.ts';

type Models = Tuning['evidence'];

export interface Read extends Scored {
  /** Null if the embedding model can't read both the query and the passage. */
  similarity: number | null;
  /** It is in another language than the query. */
  isForeign: boolean;
}

/** A longer question names identifiers in passing, such as in a pasted log. */
const SHORT_QUESTION_KEYWORDS = 10;
/** Among this many passages, standing counts for half. In a handful, whatever is nearest the subject leads by far. */
const CROWD = 150;

export function chance(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function trustInStanding(passages: number): number {
  return passages / (passages + CROWD);
}

export function modelFor({ similarity, isForeign }: Read): 'keywords' | 'hybrid' | 'across' {
  if (similarity === null) return 'keywords';
  return isForeign ? 'across' : 'hybrid';
}

/** A passage on ERR_CONN_42 reads just like the answer to a question on ERR_CONN_99, and is not. */
function identifierOdds(weights: KeywordWeights, { matched }: Overlap, models: Models): number {
  const asked = weights.filter(([keyword]) => isIdentifier(keyword));
  if (asked.length === 0 || weights.length > SHORT_QUESTION_KEYWORDS) return 0;
  return asked.some(([keyword]) => matched.includes(keyword))
    ? models.same_identifier
    : models.other_identifier;
}

/** The log-odds that a passage answers, from itself alone. BM25 means something only inside its collection; this means the same everywhere. */
export function oddsAlone(read: Read, models: Models): number {
  const { overlap, similarity } = read;
  const model = models[modelFor(read)];
  return (
    model.bias +
    model.coverage * overlap.coverage +
    model.similarity * (similarity ?? 0) +
    model.matches * Math.log1p(overlap.matched.length)
  );
}

export function evidenceAlone(read: Read, weights: KeywordWeights, models: Models): number {
  return chance(oddsAlone(read, models) + identifierOdds(weights, read.overlap, models));
}

function oddsFromStanding(standing: Standing, alone: number, model: Models['standing']['hybrid']): number {
  return (
    model.bias +
    model.alone * alone +
    model.lead * standing.lead +
    model.linked * standing.linked +
    model.title * standing.title +
    model.missing_names * standing.missing_names
  );
}

/** Gives each ranked passage its evidence. `passages` is how many they were ranked among. */
export function weighEvidence<One extends Read>(
  ranked: One[],
  asked: { query: string; weights: KeywordWeights; passages: number },
  models: Models,
): (One & Pick<Match, 'evidence' | 'alone'>)[] {
  const trust = trustInStanding(asked.passages);
  const standingOf = standingAmong(ranked, asked);
  return ranked.map((one) => {
    const alone = oddsAlone(one, models);
    const standing = standingOf(one);
    const doubt = models.most_doubt + models.name_doubt * standing.missing_names;
    const amongOthers = oddsFromStanding(standing, alone, models.standing[modelFor(one)]);
    // Many passages also match alike when many of them answer, and one rare word gives a poor passage a lead.
    const change = Math.min(Math.max(trust * (amongOthers - alone), -doubt), models.most_credit);
    const odds = alone + identifierOdds(asked.weights, one.overlap, models);
    return { ...one, evidence: chance(odds + change), alone: chance(odds) };
  });
}
