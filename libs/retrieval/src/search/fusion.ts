import type { Candidate } from '../indexes/keyword-index.ts';

/** Scores from 0 to 1. A list that was cut starts from its last score, as everything past the cut is below that. */
function scaled(candidates: Candidate[], wanted: number): Map<number, number> {
  const best = candidates[0]?.score ?? 0;
  const floor = candidates.length < wanted ? 0 : (candidates.at(-1)?.score ?? 0);
  return new Map(
    candidates.map(({ passage_id, score }) => [
      passage_id,
      best > floor ? Math.max(0, score - floor) / (best - floor) : 1,
    ]),
  );
}

/** A weighted sum of scaled scores, which keeps how far ahead a clear winner is; fusing by rank would lose that. */
export function fuse(
  byKeyword: Candidate[],
  byVector: Candidate[],
  vectorWeight: number,
  wanted: number,
): Candidate[] {
  const keyword = scaled(byKeyword, wanted);
  const vector = scaled(byVector, wanted);
  return [...new Set([...keyword.keys(), ...vector.keys()])]
    .map((id) => ({
      passage_id: id,
      score: (1 - vectorWeight) * (keyword.get(id) ?? 0) + vectorWeight * (vector.get(id) ?? 0),
    }))
    .sort((a, b) => b.score - a.score);
}
