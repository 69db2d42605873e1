import type { Support, Verdict } from '@shirabe/contracts';
import type { Objection } from './objections.ts';
import type { Signals } from './signals.ts';

/** A source sentence that the judge may point at. */
export interface Excerpt extends Support {
  text: string;
}

/** What speaks for and against a claim that is neither a quote nor vetoed. */
export interface Comparison {
  statement: string;
  signals: Signals;
  /** An entailment model's log-odds that the claim follows rather than its opposite, once one has read it. */
  entailment?: number;
  /** That model is sure that it follows. */
  isEntailed?: boolean;
  objection: Objection | undefined;
  /** What to say if it fails with no objection. */
  lack: string;
  support: Support[];
  excerpts: Excerpt[];
}

/** What comparing words can tell about a claim. With `excerpts` it is unsure, and a judge may still pass it. */
export interface Finding extends Omit<Verdict, 'text'> {
  excerpts?: Excerpt[];
  /** With it, more evidence may change the verdict. */
  comparison?: Comparison;
  /** Its sources are in the other language. */
  isForeign?: boolean;
}

export function passed(score: number, support: Support[]): Finding {
  return { supported: true, score, support };
}

export function refused(objection: string, score = 0): Finding {
  return { supported: false, score, objection, support: [] };
}

/** Without the words of a sentence, which would be copied from the worker along with it. */
export function excerptsOf(sentences: readonly Excerpt[]): Excerpt[] {
  return sentences.map(({ source, start, end, text }) => ({ source, start, end, text }));
}

export function unsure(objection: string, score: number, sentences: readonly Excerpt[]): Finding {
  return { ...refused(objection, score), excerpts: excerptsOf(sentences) };
}
