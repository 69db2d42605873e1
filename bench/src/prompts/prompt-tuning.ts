// Routing by a small model, before and after tuning, beside DSPy. docs/benchmarks.md has the method.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { pairedDifference, shareOf, type Estimate } from '@shirabe/cli/scoring';
import { Result, routeWithDspy } from './dspy.ts';
import { routingTask } from './routing-task.ts';
import { routeWithShirabe } from './shirabe.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    url: { type: 'string', default: 'http://127.0.0.1:8080/v1' },
    python: { type: 'string', default: 'python3' },
    sizes: { type: 'string', default: '0,12,96' },
    seed: { type: 'string', default: '1' },
    calls: { type: 'string', default: '80' },
  },
});
const [sets, out] = positionals;
if (!sets || !out) throw new Error('Give the folder of sets, and a folder for the results.');
await mkdir(out, { recursive: true });

/** Each result takes minutes, so a run that is stopped goes on where it was. */
async function kept(file: string, measure: () => Result | Promise<Result>): Promise<Result> {
  if (!existsSync(file)) await writeFile(file, JSON.stringify(await measure()));
  return Result.parse(JSON.parse(await readFile(file, 'utf8')));
}

function shown({ value, low, high }: Estimate): string {
  return `${value.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
}

const whole = await routingTask(sets, Number(values.seed));
const scores = ({ routed }: Result) =>
  whole.test.map(({ collection }, at) => Number(routed[at] === collection));
const told = (result: Result) =>
  `${shown(shareOf(scores(result)))}; ${result.calls} calls, ${result.examples} examples, ${result.prompt_tokens} tokens`;

let before: Result | undefined;
for (const size of values.sizes.split(',').map(Number)) {
  const task = { ...whole, train: whole.train.slice(0, size) };
  const file = (name: string) => join(out, `${name}-${values.seed}-${size}.json`);
  const ours = await kept(file('shirabe'), () => routeWithShirabe(task, values.url, Number(values.calls)));
  const theirs = await kept(file('dspy'), () => routeWithDspy(task, values.url, values.python));
  console.log(`${size} ratings\n  Shirabe ${told(ours)}\n  DSPy    ${told(theirs)}`);
  console.log(`  Shirabe less DSPy ${shown(pairedDifference(scores(ours), scores(theirs)))}`);
  if (before) console.log(`  Shirabe's gain    ${shown(pairedDifference(scores(ours), scores(before)))}`);
  if (ours.instructions) console.log(`  Instructions: ${ours.instructions}`);
  if (size === 0) before = ours;
}
