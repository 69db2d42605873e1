import { Run, ShirabeError, type Decision } from '@shirabe/contracts';
import { Option } from 'commander';
import { path, withClient } from '../client/client.ts';
import { jsonValue } from '../client/json-value.ts';
import { decide } from '../client/runs.ts';
import { showRun } from '../output/run.ts';
import { JSON_OPTION, type Register } from './command.ts';

interface Options {
  approve?: boolean;
  reject?: boolean;
  edit?: unknown;
  pending?: string;
  json?: boolean;
}

function decisionOf({ approve, reject, edit }: Options): Decision | undefined {
  if (edit !== undefined) return 'edit';
  if (approve) return 'approve';
  return reject ? 'reject' : undefined;
}

/** Without an id, the same command twice would approve a second sending that nobody has looked at. */
function soleChoice({ run_id, status, pending }: Run, decision: Decision): string {
  if (!pending) throw new ShirabeError('conflict', `Run ${run_id} is ${status}, and waits for no decision.`);
  if (!pending.outcome_unknown || decision === 'reject') return pending.id;
  throw new ShirabeError('conflict', `${pending.detail} Then add --pending ${pending.id}.`);
}

export const resume: Register = (program, { settings, signal }) => {
  program
    .command('resume')
    .description('decide on the action that a run waits on; with no decision, show it and ask')
    .argument('<run>')
    .addOption(new Option('--approve', 'send it as it is').conflicts(['reject', 'edit']))
    .addOption(new Option('--reject', 'go on without it').conflicts('edit'))
    .option('--edit <json>', 'send this instead', jsonValue)
    .option('--pending <id>', 'decide only if this is the action that it waits on')
    .option(...JSON_OPTION)
    .action((runId: string, options: Options) =>
      withClient(settings(), signal, async (client) => {
        const run = await client.json(Run, 'GET', path`/v1/runs/${runId}`);
        const decision = decisionOf(options);
        if (decision) {
          const pending_id = options.pending ?? soleChoice(run, decision);
          await decide(client, runId, { pending_id, decision, input: options.edit });
        }
        await showRun(client, run, options);
      }),
    );
};
