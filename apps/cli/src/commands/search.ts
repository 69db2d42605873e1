import { SearchReply } from '@shirabe/contracts';
import { withClient } from '../client/client.ts';
import { notes, showHit } from '../output/answer.ts';
import { print, printJson } from '../output/terminal.ts';
import { wholeNumber, type Register } from './command.ts';
import { withLookupOptions, type LookupOptions } from './lookup-options.ts';

export const search: Register = (program, { settings, signal }) => {
  withLookupOptions(program.command('search'))
    .description('find the passages that match a query')
    .argument('<query...>')
    .option('-k, --k <count>', 'how many passages', wholeNumber, 10)
    .action((words: string[], { json, ...options }: LookupOptions & { k: number }) =>
      withClient(settings(), signal, async (client) => {
        const reply = await client.json(SearchReply, 'POST', '/v1/search', {
          ...options,
          query: words.join(' '),
        });
        const hits =
          reply.hits.length > 0 ? reply.hits.map((hit, at) => showHit(hit, at + 1)) : ['No passage matches.'];
        if (json) printJson(reply);
        else print([...hits, ...notes(reply.degraded)].join('\n\n'));
      }),
    );
};
