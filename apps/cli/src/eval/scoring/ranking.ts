/** Document ids, best first. A document stands where its first passage does. */
type Ranked = readonly string[];

/** The documents that answer, or each one's grade where some answer better than others. There is at least one. */
export type Relevant = readonly string[] | ReadonlyMap<string, number>;

function gradesOf(relevant: Relevant): ReadonlyMap<string, number> {
  return 'get' in relevant ? relevant : new Map(relevant.map((id) => [id, 1]));
}

function top(ranked: Ranked, k: number): string[] {
  return [...new Set(ranked)].slice(0, k);
}

/** A grade is its own gain, as in trec_eval, which BEIR reports. */
export function ndcgAt(k: number, ranked: Ranked, relevant: Relevant): number {
  const grades = gradesOf(relevant);
  const discounted = (gains: number[]) => gains.reduce((sum, gain, at) => sum + gain / Math.log2(at + 2), 0);
  const ideal = [...grades.values()].sort((a, b) => b - a).slice(0, k);
  return discounted(top(ranked, k).map((id) => grades.get(id) ?? 0)) / discounted(ideal);
}

export function recallAt(k: number, ranked: Ranked, relevant: Relevant): number {
  const grades = gradesOf(relevant);
  return top(ranked, k).filter((id) => grades.has(id)).length / grades.size;
}
