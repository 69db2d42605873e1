import { languageOf } from '@shirabe/language';
import type { Entailer } from '@shirabe/models';
import type { Comparison, Finding } from './finding.ts';
import { type Standard, weigh } from './weighing.ts';

const PREMISE_SENTENCES = 3;
/** With every word in place and nothing against it, a sentence is a near copy, and no model is needed. */
const NEAR_COPY = 0.9;
/** The model takes a tenth of a second or so for each, and a request has a minute. */
const MOST_CLAIMS = 100;
/** Past these odds a model's certainty means nothing more. */
const LEAST_CHANCE = 0.0002;
/** The chance from which the model outweighs a word or clause that seemed to be new. */
const SURE = 0.9;

function premiseOf({ excerpts }: Comparison): string {
  return excerpts
    .slice(0, PREMISE_SENTENCES)
    .sort((a, b) => a.source - b.source || a.start - b.start)
    .map(({ text }) => text)
    .join(' ');
}

/** The comparisons that a model could change the outcome of. */
export function worthReading(findings: readonly Finding[], languages: readonly string[]): Comparison[] {
  return findings
    .flatMap(({ comparison }) => comparison ?? [])
    .filter(({ signals, objection }) => objection ?? Math.min(signals.together, signals.phrases) < NEAR_COPY)
    .filter((one) => one.excerpts.length > 0)
    .filter((one) => [one.statement, premiseOf(one)].every((text) => languages.includes(languageOf(text))))
    .slice(0, MOST_CLAIMS);
}

/** Weighs the open claims again, with what an entailment model makes of each and its closest sentences. */
export async function withEntailment(
  findings: readonly Finding[],
  open: readonly Comparison[],
  entailer: Entailer,
  standard: Standard,
  signal: AbortSignal,
): Promise<Finding[]> {
  const found = await entailer.infer(
    open.map((one) => [premiseOf(one), one.statement]),
    signal,
  );
  return findings.map((finding) => {
    const { comparison } = finding;
    const inference = comparison && found[open.indexOf(comparison)];
    if (!inference) return finding;
    const { entailed, contradicted } = inference;
    const entailment = Math.log(Math.max(entailed, LEAST_CHANCE) / Math.max(contradicted, LEAST_CHANCE));
    return weigh({ ...comparison, entailment, isEntailed: entailed >= SURE }, standard);
  });
}
