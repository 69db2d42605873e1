import type { Candidate } from './keyword-index.ts';

/** Keeps the best `k` of many scores without sorting them all. Of equal scores, the lower id wins. */
export class Best {
  readonly #k: number;
  #kept: Candidate[] = [];
  #floor = -Infinity;

  constructor(k: number) {
    this.#k = k;
  }

  offer(passage_id: number, score: number): void {
    if (score >= this.#floor && this.#kept.push({ passage_id, score }) >= 2 * this.#k) this.ranked();
  }

  ranked(): Candidate[] {
    this.#kept = this.#kept
      .sort((a, b) => b.score - a.score || a.passage_id - b.passage_id)
      .slice(0, this.#k);
    this.#floor = this.#kept[this.#k - 1]?.score ?? -Infinity;
    return this.#kept;
  }
}
