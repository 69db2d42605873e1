// Fits apps/evaluator/src/grading/weights.ts on the tuning halves, and cross-validates the fit.
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CrossEncoderSettings, defaultTuning } from '@shirabe/contracts';
import { readClaims } from '@shirabe/evaluator/grading/claims';
import { withEntailment, worthReading } from '@shirabe/evaluator/grading/entailment';
import { examine } from '@shirabe/evaluator/grading/examine';
import { excuse } from '@shirabe/evaluator/grading/excuses';
import type { Comparison, Finding } from '@shirabe/evaluator/grading/finding';
import { logOddsOf, standingObjection, weigh } from '@shirabe/evaluator/grading/weighing';
import { BY_WORDS, WITH_ENTAILMENT, type Weights } from '@shirabe/evaluator/grading/weights';
import { createEntailer } from '@shirabe/models';
import { z } from 'zod';
import { halfOf, readLines } from './sets.ts';

const Case = z.object({
  question: z.string().default(''),
  sources: z.array(z.string()),
  answer: z.string(),
  supported: z.boolean(),
  /** The unsupported stretches. Without them, each sentence takes the answer's label. */
  spans: z.array(z.object({ text: z.string() })).optional(),
});

interface Example {
  set: string;
  group: string;
  supported: boolean;
  hasSpans: boolean;
  findings: readonly Finding[];
  labels: boolean[];
}

const FOLDS = 5;
const RIDGE = 0.3;
const RISKS = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3];
const standard = { ...defaultTuning.grading, isLenient: true };

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { entailment: { type: 'string' } },
});
if (folders.length === 0) {
  console.error(
    'Usage: node bench/src/grader-fit.ts [--entailment MODEL_FOLDER] FOLDER..., where each holds cases.jsonl',
  );
  process.exit(2);
}
const entailer = values.entailment
  ? createEntailer(CrossEncoderSettings.parse({ model: resolve(values.entailment) }), { cache: '' })
  : undefined;
const names = Object.keys(entailer ? WITH_ENTAILMENT : BY_WORDS);

async function exampleOf(
  set: string,
  { question, sources, answer, supported, spans }: z.infer<typeof Case>,
): Promise<Example> {
  const read = readClaims(answer, sources);
  const request = {
    claims: read.map(({ claim }) => claim),
    sources: sources.map((text) => ({ text })),
    question,
  };
  let { findings } = examine({ ...request, tuning: defaultTuning }, true);
  if (entailer)
    findings = await withEntailment(
      findings,
      worthReading(findings, ['en']),
      entailer,
      standard,
      new AbortController().signal,
    );
  let end = 0;
  const labels = read.map(({ written }) => {
    const start = answer.indexOf(written, end);
    end = start + written.length;
    const overlaps = ({ text }: { text: string }): boolean =>
      answer.includes(text) && answer.indexOf(text) < end && answer.indexOf(text) + text.length > start;
    return spans ? !spans.some(overlaps) : supported;
  });
  return {
    set,
    group: question || sources.join(),
    supported,
    hasSpans: spans !== undefined,
    findings,
    labels,
  };
}

/** Ridge logistic regression, one coefficient at a time. */
function regress(rows: { inputs: number[]; label: boolean }[]): number[] {
  const weights = (rows[0]?.inputs ?? []).map(() => 0);
  const state = rows.map((row) => ({ ...row, logOdds: 0 }));
  for (let round = 0; round < 500; round++) {
    for (const [at, weight] of weights.entries()) {
      let [slope, curve] = [-RIDGE * weight, RIDGE];
      for (const { inputs, label, logOdds } of state) {
        slope += (Number(label) - 1 / (1 + Math.exp(-logOdds))) * (inputs[at] ?? 0);
        curve += (inputs[at] ?? 0) ** 2 / 4;
      }
      weights[at] = weight + slope / curve;
      for (const row of state) row.logOdds += (slope / curve) * (row.inputs[at] ?? 0);
    }
  }
  return weights;
}

/** With an entailment model, the sentences that it didn't read keep the weights that they have. */
const isFitted = ({ entailment }: Comparison): boolean => !entailer || entailment !== undefined;

function passes({ findings }: Example, weights: Weights, risk: number): boolean {
  const logOdds = (one: Comparison): number => logOddsOf(one, isFitted(one) ? weights : BY_WORDS);
  const weighed = findings.map((one) =>
    one.comparison ? weigh(one.comparison, standard, logOdds(one.comparison)) : one,
  );
  return excuse(weighed, standard, risk, logOdds).every(({ supported }) => supported);
}

function balancedAccuracy(results: { supported: boolean; passed: boolean }[]): number {
  const right = (label: boolean): number => {
    const own = results.filter(({ supported }) => supported === label);
    return own.filter(({ passed }) => passed === label).length / own.length;
  };
  return (right(true) + right(false)) / 2;
}

function fit(examples: Example[]): { weights: Weights; risk: number } {
  // A sentence inside an answer is far likelier to be supported than a lone claim, so it gets an intercept of its own.
  const rows = examples.flatMap(({ findings, labels, hasSpans }) =>
    findings.flatMap(({ comparison: one }, at) => {
      if (!one || !isFitted(one) || (!hasSpans && standingObjection(one, standard))) return [];
      const inputs: Partial<Record<string, number>> = { ...one.signals, entailment: one.entailment, bias: 1 };
      return [
        {
          inputs: [...names.map((name) => inputs[name] ?? 0), 3 * Number(hasSpans)],
          label: labels[at] === true,
        },
      ];
    }),
  );
  const found = regress(rows);
  const weights = Object.fromEntries(
    names.map((name, at) => [name, Number(found[at]?.toFixed(2))]),
  ) as Weights;
  // The bar goes where a lone claim's two errors weigh the same.
  const lone = examples.filter(({ hasSpans }) => !hasSpans);
  const share = lone.filter(({ supported }) => supported).length / lone.length;
  const logit = (chance: number): number => Math.log(chance / (1 - chance));
  weights.bias = Number((weights.bias - logit(share) + logit(standard.supported_at)).toFixed(2));

  const answers = examples.filter(({ hasSpans }) => hasSpans);
  const scores = RISKS.map((risk) =>
    balancedAccuracy(answers.map((one) => ({ ...one, passed: passes(one, weights, risk) }))),
  );
  // Averaged with its neighbours, as a few answers decide each score.
  const smooth = scores.map((score, at) => score + (scores[at - 1] ?? score) + (scores[at + 1] ?? score));
  return { weights, risk: RISKS[smooth.indexOf(Math.max(...smooth))] ?? 0 };
}

const examples: Example[] = [];
for (const folder of folders) {
  for (const one of await readLines(join(folder, 'cases.jsonl'), Case)) {
    if (halfOf(one.question || one.answer) === 'tuning') examples.push(await exampleOf(folder, one));
  }
}
await entailer?.close();

const groups = [...new Set(examples.map(({ group }) => group))];
const results = Array.from({ length: FOLDS }, (_, fold) => {
  const isTested = ({ group }: Example): boolean => groups.indexOf(group) % FOLDS === fold;
  const { weights, risk } = fit(examples.filter((one) => !isTested(one)));
  return examples.filter(isTested).map((one) => ({ ...one, passed: passes(one, weights, risk) }));
}).flat();
for (const [set, own] of Map.groupBy(results, (one) => one.set))
  console.log(
    `${set}: cross-validated balanced accuracy ${balancedAccuracy(own).toFixed(3)} on ${own.length} cases`,
  );
console.log(fit(examples));
