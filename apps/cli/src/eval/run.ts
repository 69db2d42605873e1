import { existsSync } from 'node:fs';
import { access, constants, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { describeNotes } from '../add/notes.ts';
import { withClient } from '../client/client.ts';
import type { CommandContext } from '../commands/command.ts';
import { count, print, printJson, tell } from '../output/terminal.ts';
import { evaluateSet } from './evaluate.ts';
import { unlabelledCases } from './output/cases.ts';
import { reportAsPage } from './output/page.ts';
import { reportAsTable } from './output/table.ts';
import { readReport, type Report } from './report.ts';
import { sampleOf, type Sampling } from './sample.ts';
import { badSet } from './sets/items.ts';
import { isReport, loadCorpus, readSet, type SetOptions } from './sets/set.ts';
import { judge, type Demands } from './verdict.ts';

export interface EvalOptions extends SetOptions, Sampling, Demands {
  collection?: string;
  collections?: string[];
  load?: boolean;
  concurrency: number;
  keepThreads?: boolean;
  baseline?: string;
  out?: string;
  html?: string;
  writeCases?: string;
  langsmith?: string | true;
  json?: boolean;
}

/** A run may take an hour, so whatever would fail after it is refused before. */
async function checkOptions(path: string, options: EvalOptions): Promise<void> {
  const { load, collection, failIfWorse, baseline, out, html, writeCases, langsmith } = options;
  if (load && collection === undefined)
    throw badSet('--load needs --collection, to name where the corpus goes.');
  if (failIfWorse && baseline === undefined)
    throw badSet('--fail-if-worse needs a --baseline to compare with.');
  if (langsmith && !process.env.LANGSMITH_API_KEY && !process.env.LANGCHAIN_API_KEY)
    throw new ShirabeError('invalid_settings', '--langsmith needs a key. Set LANGSMITH_API_KEY.');
  if (writeCases !== undefined && existsSync(writeCases))
    throw badSet(`${writeCases} exists, and may hold labels. Give --write-cases a new file.`);

  const files = [out, html, writeCases].filter((file) => file !== undefined);
  if (new Set([path, ...files].map((file) => resolve(file))).size <= files.length)
    throw badSet('One file would overwrite another. Give the set and each output a path of its own.');
  if (html !== undefined && baseline !== undefined && resolve(html) === resolve(baseline))
    throw badSet('The page would overwrite the baseline. Give --html a path of its own.');
  for (const file of files) {
    // Only a folder has a "." in it.
    if (existsSync(`${file}/.`)) throw badSet(`${file} is a folder. Name a file in it.`);
    await access(existsSync(file) ? file : dirname(file), constants.W_OK).catch((error: unknown) => {
      throw badSet(`${file} can't be written (${messageOf(error)}). Make its folder, or choose another.`);
    });
  }
}

async function runSet(
  path: string,
  options: EvalOptions,
  { settings, signal }: CommandContext,
): Promise<Report> {
  const { collection, collections, concurrency, searchOnly = false } = options;
  const set = sampleOf(await readSet(path, options), options);
  return withClient(settings(), signal, async (client) => {
    if (options.load && collection !== undefined) {
      const added = await loadCorpus(client, path, collection, options);
      tell(
        [`Loaded ${count(added.completed, 'document')} into ${collection}.`, ...describeNotes(added)].join(
          '\n',
        ),
      );
    }
    const settled = { search_only: searchOnly, collection, collections, concurrency };
    return evaluateSet(client, set, settled, options.keepThreads);
  });
}

function savedReport(path: string, { load, limit, half, searchOnly, collection, collections }: EvalOptions) {
  if ([load, limit, half, searchOnly, collection, collections].every((option) => option === undefined))
    return readReport(path);
  throw badSet(
    `${path} is taken for a saved report, so nothing is run. Leave out the options that say what to run.`,
  );
}

/** Gives the exit code. */
export async function runEval(path: string, options: EvalOptions, context: CommandContext): Promise<number> {
  await checkOptions(path, options);
  const baseline = options.baseline === undefined ? undefined : await readReport(options.baseline);
  const isSaved = await isReport(path, options);
  const report = judge(
    await (isSaved ? savedReport(path, options) : runSet(path, options, context)),
    baseline,
    options,
  );

  const { out, html, writeCases, langsmith, json } = options;
  if (!json) print(reportAsTable(report));
  if (out !== undefined) await writeFile(out, `${JSON.stringify(report, null, 2)}\n`);
  if (html !== undefined) await writeFile(html, reportAsPage(report));
  if (writeCases !== undefined) await writeFile(writeCases, unlabelledCases(report.rows), { flag: 'wx' });
  if (langsmith) {
    const { sendExperiment } = await import('./output/langsmith.ts');
    const dataset = langsmith === true ? report.set : langsmith;
    tell(
      `Sent to LangSmith as the experiment ${await sendExperiment(report, dataset)}, on the dataset ${dataset}.`,
    );
  }
  // Last, as a failure before it prints a JSON document of its own.
  if (json) printJson(report);
  return report.exit_code;
}
