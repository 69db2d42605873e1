import { Collection, JobAccepted, ShirabeError, type Job } from '@shirabe/contracts';
import { path, withClient, type Client } from '../client/client.ts';
import { waitForJobs } from '../client/jobs.ts';
import { count, oneLine, print, printJson } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

interface Options {
  embeddingModel?: string;
  json?: boolean;
}

/** Reindexes the named collections, or all, and waits. */
export async function reindexCollections(
  client: Client,
  named: string[],
  { embeddingModel, json }: Options,
): Promise<Job[]> {
  const names =
    named.length > 0 ? named : (await client.all(Collection, '/v1/collections')).map(({ name }) => name);
  const ids: string[] = [];
  for (const name of names) {
    const route = path`/v1/collections/${name}`;
    if (embeddingModel !== undefined) await client.send('PATCH', route, { embedding_model: embeddingModel });
    ids.push((await client.json(JobAccepted, 'POST', `${route}/reindex`)).job_id);
  }
  const jobs = await waitForJobs(client, ids);
  if (jobs.some(({ status }) => status !== 'done')) process.exitCode = 1;
  for (const { collection, status, completed, error } of json ? [] : jobs) {
    const outcome =
      status === 'done' ? `indexed ${count(completed, 'document')}` : `${status}. ${error?.detail ?? ''}`;
    print(oneLine(`${collection ?? ''}: ${outcome}`, 800));
  }
  return jobs;
}

export const reindex: Register = (program, { settings, signal }) => {
  program
    .command('reindex')
    .description('rebuild indexes from the database, beside those in use, and wait')
    .argument('[collection...]', 'all of them, if none is named')
    .option('--embedding-model <name>', 'first change them to this model of the config file, or to "default"')
    .option(...JSON_OPTION)
    .action(async (named: string[], options: Options) => {
      if (options.embeddingModel !== undefined && named.length === 0)
        throw new ShirabeError('invalid_request', 'Name the collections that --embedding-model is for.');
      const items = await withClient(settings(), signal, (client) =>
        reindexCollections(client, named, options),
      );
      if (options.json) printJson({ items, next_cursor: null });
    });
};
