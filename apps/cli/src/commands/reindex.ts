import { Collection, JobAccepted } from '@shirabe/contracts';
import { path, withClient } from '../client/client.ts';
import { waitForJobs } from '../client/jobs.ts';
import { count, print, printJson } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

export const reindex: Register = (program, { settings, signal }) => {
  program
    .command('reindex')
    .description('rebuild indexes from the database, beside those in use, and wait')
    .argument('[collection...]', 'all of them, if none is named')
    .option('--embedding-model <name>', 'first change to this model of the config file, or to "default"')
    .option(...JSON_OPTION)
    .action((named: string[], { embeddingModel, json }: { embeddingModel?: string; json?: boolean }) =>
      withClient(settings(), signal, async (client) => {
        const names =
          named.length > 0
            ? named
            : (await client.all(Collection, '/v1/collections')).map(({ name }) => name);
        const ids: string[] = [];
        for (const name of names) {
          const route = path`/v1/collections/${name}`;
          if (embeddingModel !== undefined)
            await client.send('PATCH', route, { embedding_model: embeddingModel });
          ids.push((await client.json(JobAccepted, 'POST', `${route}/reindex`)).job_id);
        }
        const items = await waitForJobs(client, ids);
        if (items.some(({ status }) => status !== 'done')) process.exitCode = 1;
        if (json) printJson({ items, next_cursor: null });
        for (const { collection, status, completed, error } of json ? [] : items) {
          const outcome =
            status === 'done'
              ? `reindexed ${count(completed, 'document')}`
              : `${status}. ${error?.detail ?? ''}`;
          print(`${collection ?? ''}: ${outcome}`);
        }
      }),
    );
};
