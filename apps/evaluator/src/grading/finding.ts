import type { Support, Verdict } from '@shirabe/contracts';

/** A source sentence that the judge may point at. */
export interface Excerpt extends Support {
  text: string;
}

/** What comparing words can tell about a claim. With `excerpts` it is unsure, and a judge may still pass it. */
export interface Finding extends Omit<Verdict, 'text'> {
  excerpts?: Excerpt[];
}

export function passed(score: number, support: Support[]): Finding {
  return { supported: true, score, support };
}

export function refused(objection: string, score = 0): Finding {
  return { supported: false, score, objection, support: [] };
}

export function unsure(objection: string, score: number, sentences: readonly Excerpt[]): Finding {
  const excerpts = sentences.map(({ source, start, end, text }) => ({ source, start, end, text }));
  return { ...refused(objection, score), excerpts };
}
