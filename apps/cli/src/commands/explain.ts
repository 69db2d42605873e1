import { Explanation, Role, type SearchRanks } from '@shirabe/contracts';
import { Option } from 'commander';
import { withClient } from '../client/client.ts';
import { notes } from '../output/answer.ts';
import { indented, oneLine, print, printJson, styled } from '../output/terminal.ts';
import { names, type Register } from './command.ts';
import { withLookupOptions, type LookupOptions } from './lookup-options.ts';

interface Options extends LookupOptions {
  expect: string;
  collection?: string;
  phrase?: string;
  role?: Role;
  groups?: string[];
}

function describeRanks({ query, evidence, ...stages }: SearchRanks): string {
  const ranks = Object.entries(stages).map(([stage, rank]) => `${stage} ${String(rank ?? 'none')}`);
  const weighed = evidence === null ? '' : `; evidence ${evidence.toFixed(2)}`;
  return `${ranks.join(', ')}${weighed}, for "${oneLine(query, 80)}"`;
}

function describe({ verdict, detail, remedy, document, searches, trial, degraded }: Explanation): string {
  const line = (label: string, text: string) => indented(label.padEnd(15), oneLine(text, 2000));
  const heading =
    verdict === 'cited'
      ? styled(['bold', 'green'], 'Cited.')
      : styled(['bold', 'red'], `Lost at: ${verdict.replace('_', ' ')}.`);
  const story = [
    ...(document ? [line('Document', `${document.document_id} in ${document.collection}`)] : []),
    ...searches.map((search) => line('Its ranks', describeRanks(search))),
    ...(trial?.steps ?? []).map((step) => line(step.node, step.detail)),
    ...(trial ? [line('Answer', trial.answer)] : []),
  ];
  const finding = [heading, indented('', oneLine(detail, 2000)), indented('Remedy: ', oneLine(remedy, 2000))];
  return [finding, story, notes(degraded)]
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

export const explain: Register = (program, { settings, signal }) => {
  const command = program
    .command('explain')
    .description('name the step that lost the document which should answer a question')
    .argument('<question...>')
    .requiredOption('--expect <document>', 'its id, or the end of its path')
    .option('--collection <name>', 'the collection that holds it, if several have such an id')
    .option('--phrase <words>', 'words of the document that answer; only their passage is followed')
    .addOption(new Option('--role <role>', 'for an admin: explain for this role').choices(Role.options))
    .option('--groups <names>', 'for an admin: explain for a reader, or the role, in these groups', names);
  withLookupOptions(command).action((words: string[], { json, role, groups, ...options }: Options) =>
    withClient(settings(), signal, async (client) => {
      const explanation = await client.json(Explanation, 'POST', '/v1/explain', {
        ...options,
        question: words.join(' '),
        as: (role ?? groups) && { role, groups },
      });
      if (json) printJson(explanation);
      else print(describe(explanation));
    }),
  );
};
