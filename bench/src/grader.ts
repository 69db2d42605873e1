import { join } from 'node:path';
import { defaultTuning } from '@shirabe/contracts';
import { createGrader } from '@shirabe/evaluator/grading';
import { z } from 'zod';
import { byHalf, halfOf, readLines } from './sets.ts';

const Case = z.object({
  question: z.string().optional(),
  sources: z.array(z.string()),
  answer: z.string(),
  supported: z.boolean(),
});

function summary(results: { supported: boolean; passed: boolean }[]): Record<string, number> {
  const good = results.filter(({ supported }) => supported);
  const bad = results.filter(({ supported }) => !supported);
  const refused = good.filter(({ passed }) => !passed).length / good.length;
  const missed = bad.filter(({ passed }) => passed).length / bad.length;
  const variance = (refused * (1 - refused)) / good.length + (missed * (1 - missed)) / bad.length;
  const rounded = (value: number): number => Number(value.toFixed(3));
  return {
    cases: results.length,
    'balanced accuracy': rounded(1 - (refused + missed) / 2),
    '± (95%)': rounded((1.96 * Math.sqrt(variance)) / 2),
    'unsupported, passed': rounded(missed),
    'supported, refused': rounded(refused),
  };
}

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: node bench/src/grader.ts FOLDER, where FOLDER holds cases.jsonl');
  process.exit(2);
}
const cases = await readLines(join(folder, 'cases.jsonl'), Case);

const grader = createGrader(undefined);
const { signal } = new AbortController();
const results = [];
for (const one of cases) {
  const { answer, sources, question, supported } = one;
  const grade = await grader.grade({ answer, sources, question }, defaultTuning, signal);
  // Cases about one question, or one claim, stay in the same half.
  results.push({ half: halfOf(question?.length ? question : answer), supported, passed: grade.supported });
}
await grader.close();

console.table(byHalf(results, summary));
