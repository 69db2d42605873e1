import { Collection, Job, pageOf, ShirabeError } from '@shirabe/contracts';
import { path, withClient } from '../client/client.ts';
import { count, indented, oneLine, print, printJson, styled } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

export const collections: Register = (program, { settings, signal }) => {
  program
    .command('collections')
    .description('list the collections')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const items = await withClient(settings(), signal, (client) =>
        client.all(Collection, '/v1/collections'),
      );
      if (json) printJson({ items, next_cursor: null });
      for (const { name, service, documents, passages, description } of json ? [] : items) {
        print(
          `${styled('bold', name)}  ${count(documents, 'document')}, ${count(passages, 'passage')}, on ${service}`,
        );
        if (description) print(indented('  ', oneLine(description, 200)));
      }
    });
};

export const remove: Register = (program, { settings, signal }) => {
  program
    .command('remove')
    .description('delete documents, all that a source added, or a whole collection')
    .argument('<collection>')
    .argument('[id...]')
    .option('--source <name>', 'delete the documents of this source')
    .option('--all', 'delete the collection itself, with all its documents')
    .option(...JSON_OPTION)
    .action(
      (
        collection: string,
        ids: string[],
        { source, all, json }: { source?: string; all?: boolean; json?: boolean },
      ) => {
        const base = path`/v1/collections/${collection}`;
        const targets = [
          ...ids.map((id) => [id, base + path`/documents/${id}`]),
          ...(source === undefined ? [] : [[`the source ${source}`, base + path`/sources/${source}`]]),
          ...(all ? [[`the collection ${collection}`, base]] : []),
        ] as [name: string, route: string][];
        if (targets.length === 0 || (all && targets.length > 1)) {
          throw new ShirabeError(
            'invalid_request',
            'Name the documents or the --source to delete, or give --all alone to delete the whole collection.',
          );
        }
        return withClient(settings(), signal, async (client) => {
          for (const [name, route] of targets) {
            await client.send('DELETE', route);
            if (!json) print(`Deleted ${oneLine(name, 1000)}.`);
          }
          if (json) printJson({ deleted: targets.map(([name]) => name) });
        });
      },
    );
};

export const jobs: Register = (program, { settings, signal }) => {
  program
    .command('jobs')
    .description('list the latest jobs, or show one with its failures')
    .argument('[id]')
    .option(...JSON_OPTION)
    .action((id: string | undefined, { json }: { json?: boolean }) =>
      withClient(settings(), signal, async (client) => {
        const reply = id
          ? await client.json(Job, 'GET', path`/v1/jobs/${id}`)
          : await client.json(pageOf(Job), 'GET', '/v1/jobs');
        if (json) printJson(reply);
        for (const job of json ? [] : 'items' in reply ? reply.items : [reply]) {
          const failed = job.failures.length > 0 ? `, ${job.failures.length} failed` : '';
          print(
            `${job.id}  ${job.created_at}  ${job.status.padEnd(9)} ${job.collection ?? ''}  ${job.completed}/${job.total}${failed}`,
          );
          if (job.error) print(`  ${oneLine(job.error.detail, 600)}`);
          for (const failure of id ? job.failures : [])
            print(`  ${oneLine(`${failure.id}: ${failure.detail}`, 600)}`);
        }
      }),
    );
};
