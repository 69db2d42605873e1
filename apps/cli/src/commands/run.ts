import { Agent, ShirabeError } from '@shirabe/contracts';
import { withClient } from '../client/client.ts';
import { jsonValue } from '../client/json-value.ts';
import { reportEnd } from '../client/runs.ts';
import { indented, inert, print, printJson, styled } from '../output/terminal.ts';
import { followAgent } from '../run/follow.ts';
import { fieldNames, inputFor, type InputOptions } from '../run/input.ts';
import { printResult } from '../run/result.ts';
import type { Register } from './command.ts';
import { withLookupOptions, type LookupOptions } from './lookup-options.ts';

type Options = LookupOptions & InputOptions & { thread?: string };

function oneMore(pair: string, earlier: string[] = []): string[] {
  return [...earlier, pair];
}

function printAgents(agents: Agent[]): void {
  const width = Math.max(...agents.map(({ name }) => name.length)) + 2;
  for (const agent of agents) {
    const takes = `Takes ${fieldNames(agent).join(', ') || 'text'}.${agent.needs_chat_model ? ' Needs a chat model.' : ''}`;
    print(
      indented(
        styled('bold', agent.name.padEnd(width)),
        `${inert(agent.description)}\n${styled('dim', takes)}`,
        width,
      ),
    );
  }
}

export const run: Register = (program, { settings, signal }) => {
  withLookupOptions(program.command('run'))
    .description('run an agent; with no name, list the agents')
    .argument('[agent]')
    .argument('[text...]', "the agent's first field")
    .option('-f, --field <name=value>', 'one field; repeat it for more, or for a list', oneMore)
    .option('--input <json>', 'the fields as JSON', jsonValue)
    .option('--file <path>', 'the fields from a .json file, or text from any other; - is standard input')
    .option('--thread <id>', 'continue this thread')
    .action(
      (name: string | undefined, words: string[], { json, thread, collections, filter, ...given }: Options) =>
        withClient(settings(), signal, async (client) => {
          client.needsModel = false;
          const agents = await client.all(Agent, '/v1/agents');
          if (name === undefined) {
            if (json) printJson({ items: agents, next_cursor: null });
            else printAgents(agents);
            return;
          }
          const agent = agents.find((one) => one.name === name);
          if (!agent)
            throw new ShirabeError(
              'not_found',
              `There is no agent "${name}". There are: ${agents.map((one) => one.name).join(', ')}.`,
            );

          const input = await inputFor(agent, words, given);
          client.needsModel = true;
          const ended = await followAgent(
            client,
            name,
            { input, collections, filter, thread_id: thread },
            json,
          );
          if (json) printJson(ended);
          else if (!ended.pending) printResult(ended);
          reportEnd(ended);
        }),
    );
};
