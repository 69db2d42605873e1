import { InvalidArgumentError } from 'commander';
import { metrics } from '../eval/metrics.ts';
import type { EvalOptions } from '../eval/run.ts';
import type { Half } from '../eval/scoring/index.ts';
import type { Threshold } from '../eval/verdict.ts';
import { JSON_OPTION, names, wholeNumber, type Register } from './command.ts';

const EXIT_CODES = `
Exit codes: 0 passed; 1 could not run; 2 a check failed; 3 some questions failed, or their documents are missing.`;

function atLeastOne(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('Give 1 or more.');
  return Number(text);
}

function half(text: string): Half {
  if (text === 'tuning') return text;
  if (/^held[- ]out$/.test(text)) return 'held out';
  throw new InvalidArgumentError('Give tuning or held-out.');
}

function threshold(text: string, earlier: Threshold[] = []): Threshold[] {
  const [, name, figure] = /^(\w+)=(\d+(?:\.\d+)?|\.\d+)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Give METRIC=NUMBER, such as ndcg_at_10=0.8.');
  const metric = metrics.find((one) => one.name === name);
  if (!metric)
    throw new InvalidArgumentError(`The metrics are ${metrics.map((one) => one.name).join(', ')}.`);
  const value = Number(figure);
  if (metric.unit === 'share' && value > 1) throw new InvalidArgumentError(`${name} runs from 0 to 1.`);
  return [...earlier, { metric, value }];
}

export const evaluate: Register = (program, context) => {
  program
    .command('eval')
    .description('score search, answers and the grader on your own questions')
    .argument(
      '<path>',
      'a CSV, JSON Lines, a JSON list, a folder of queries.jsonl or cases.jsonl, a BEIR folder, or a saved report',
    )
    .option(
      '--collection <name>',
      "the collection that holds the set's documents; search is scored within it",
    )
    .option('--load', "first add the set's corpus to that collection")
    .option('-c, --collections <names>', 'let the router choose only among these', names)
    .option('--search-only', 'score search alone, which needs no chat calls')
    .option('--half <name>', 'run only the tuning or the held-out half', half)
    .option('--limit <count>', 'run a sample of this size, always the same one', atLeastOne)
    .option('--concurrency <count>', 'how many at a time', atLeastOne, 4)
    .option('--encoding <label>', 'of files that are not UTF-8, such as shift_jis')
    .option('--qrels <split>', "which of a BEIR folder's judgements (default: test, or the only one)")
    .option('--keep-threads', "don't delete each question's thread afterwards")
    .option('--baseline <report>', 'compare with a saved report, question by question')
    .option('--min <metric=number>', 'fail under this; may be repeated', threshold)
    .option('--max <metric=number>', 'fail over this; may be repeated', threshold)
    .option('--fail-if-worse', 'fail if a score is clearly worse than the baseline')
    .option('--allow-missing', "don't fail for expected documents that aren't there")
    .option('--out <file>', 'save the report as JSON')
    .option('--html <file>', 'save it as a page with plots')
    .option('--write-cases <file>', 'save the answers as grader cases, for a person to label')
    .option('--langsmith [dataset]', 'send questions, answers and scores to LangSmith as an experiment')
    .option(...JSON_OPTION)
    .addHelpText('after', EXIT_CODES)
    .action(async (path: string, options: EvalOptions) => {
      const { runEval } = await import('../eval/run.ts');
      process.exitCode = await runEval(path, options, context);
    });
};
