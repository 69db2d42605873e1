import { ShirabeError } from '@shirabe/contracts';
import type { Command } from 'commander';
import { addInputs, type AddOptions, type AddReport } from '../add/add.ts';
import { findInput } from '../add/inputs.ts';
import { describeNotes } from '../add/notes.ts';
import { withClient } from '../client/client.ts';
import { count, print, printJson } from '../output/terminal.ts';
import { JSON_OPTION, names, type Register } from './command.ts';

function describe(report: AddReport): string {
  const { collection, created, completed, unchanged } = report;
  return [
    ...(created ? [`Made the collection ${collection}.`] : []),
    `Added ${count(completed - unchanged, 'document')} to ${collection}${unchanged > 0 ? `; ${unchanged.toLocaleString('en')} unchanged` : ''}.`,
    ...describeNotes(report),
  ].join('\n');
}

/** The options that `add` and `sync` share. */
export function withAddOptions(command: Command): Command {
  return command
    .option('--description <text>', 'what the collection holds; it helps the router')
    .option('--service <name>', 'the RAG service for a new collection: research (the default) or development')
    .option('--groups <names>', 'the groups that may read these documents', names)
    .option('--encoding <label>', 'of text files that are not UTF-8, such as shift_jis')
    .option('--name <source>', "what the ids start with, in place of the folder's or file's name")
    .option('--moved', 'confirm that a source of this name has moved to this path')
    .option(...JSON_OPTION);
}

export const add: Register = (program, { settings, signal }) => {
  withAddOptions(program.command('add'))
    .description(
      'add files, folders or JSON Lines of documents to a collection, and wait until they are indexed',
    )
    .argument('<collection>')
    .argument('<path...>')
    .action(
      async (
        collection: string,
        paths: string[],
        options: AddOptions & { name?: string; json?: boolean },
      ) => {
        if (options.name !== undefined && paths.length > 1)
          throw new ShirabeError('invalid_request', '--name names one source, so give one path with it.');
        const inputs = await Promise.all(paths.map((path) => findInput(path, options.name)));
        const report = await withClient(settings(), signal, (client) =>
          addInputs(client, collection, inputs, options),
        );
        if (options.json) printJson(report);
        else print(describe(report));
        if (report.failures.length > 0) process.exitCode = 1;
      },
    );
};
