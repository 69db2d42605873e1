import {
  Collection,
  Job,
  JobStatus,
  pageOf,
  ShirabeError,
  SourceSummary,
  type CollectionPatch,
  type Page,
} from '@shirabe/contracts';
import { Option } from 'commander';
import { path, withClient, type Client } from '../client/client.ts';
import { waitForJobs } from '../client/jobs.ts';
import { count, indented, oneLine, print, printJson, styled } from '../output/terminal.ts';
import { JSON_OPTION, names, type Register } from './command.ts';

interface CollectionOptions {
  groups?: string[];
  writers?: string[];
  json?: boolean;
}

function namesOrNone(value: string, earlier?: string[]): string[] {
  return value === '' ? [] : names(value, earlier);
}

async function fetchCollections(
  client: Client,
  name: string | undefined,
  patch: CollectionPatch,
): Promise<Collection[]> {
  const isChange = Object.keys(patch).length > 0;
  if (name !== undefined) {
    const route = path`/v1/collections/${name}`;
    return [
      await (isChange
        ? client.json(Collection, 'PATCH', route, patch)
        : client.json(Collection, 'GET', route)),
    ];
  }
  if (isChange) throw new ShirabeError('invalid_request', 'Name the collection to change.');
  return client.all(Collection, '/v1/collections');
}

export const collections: Register = (program, { settings, signal }) => {
  program
    .command('collections')
    .description('list the collections, or set who may read and write one')
    .argument('[name]')
    .option('--groups <names>', "the groups that may read it; '' for everyone", namesOrNone)
    .option(
      '--writers <names>',
      "the groups and subjects that may write to it; '' for every writer",
      namesOrNone,
    )
    .option(...JSON_OPTION)
    .action(async (named: string | undefined, { json, ...patch }: CollectionOptions) => {
      const items = await withClient(settings(), signal, (client) => fetchCollections(client, named, patch));
      if (json) printJson({ items, next_cursor: null });
      for (const { name, service, documents, passages, description, groups, writers } of json ? [] : items) {
        print(
          `${styled('bold', name)}  ${count(documents, 'document')}, ${count(passages, 'passage')}, on ${service}`,
        );
        if (description) print(indented('  ', oneLine(description, 200)));
        if (groups.length > 0) print(indented('  Read by ', groups.join(', ')));
        if (writers.length > 0) print(indented('  Written by ', writers.join(', ')));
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

export const sources: Register = (program, { settings, signal }) => {
  program
    .command('sources')
    .description('list the folders and repositories that documents came from, and how their syncs went')
    .argument('[collection]', 'all of them, if none is named')
    .option(...JSON_OPTION)
    .action((named: string | undefined, { json }: { json?: boolean }) =>
      withClient(settings(), signal, async (client) => {
        const chosen = named
          ? [named]
          : (await client.all(Collection, '/v1/collections')).map(({ name }) => name);
        const items: (SourceSummary & { collection: string })[] = [];
        for (const collection of chosen)
          for (const source of await client.all(SourceSummary, path`/v1/collections/${collection}/sources`))
            items.push({ collection, ...source });
        if (json) printJson({ items, next_cursor: null });
        for (const { collection, name, ref, status, last_success_at, last_error } of json ? [] : items) {
          const label = styled('bold', `${collection}/${oneLine(name, 200)}`);
          print(`${label}  ${status}, last success ${last_success_at ?? 'never'}`);
          for (const line of last_error ? [ref, last_error] : [ref])
            print(indented('  ', oneLine(line, 600)));
        }
      }),
    );
};

interface JobOptions {
  status?: string;
  collection?: string;
  cancel?: boolean;
  retry?: boolean;
  json?: boolean;
}

async function fetchJobs(
  client: Client,
  id: string | undefined,
  options: JobOptions,
): Promise<Job | Page<Job>> {
  const { status, collection, cancel, retry } = options;
  if (id === undefined) {
    const query = new URLSearchParams({ ...(status && { status }), ...(collection && { collection }) });
    return client.json(pageOf(Job), 'GET', `/v1/jobs?${query.toString()}`);
  }
  const route = path`/v1/jobs/${id}`;
  if (cancel) return client.json(Job, 'POST', `${route}/cancel`);
  if (!retry) return client.json(Job, 'GET', route);
  const queued = await client.json(Job, 'POST', `${route}/retry`);
  const [job = queued] = await waitForJobs(client, [id]);
  if (job.status !== 'done' || job.failures.length > 0) process.exitCode = 1;
  return job;
}

export const jobs: Register = (program, { settings, signal }) => {
  program
    .command('jobs')
    .description('list the latest jobs, or show, cancel or retry one')
    .argument('[id]')
    .addOption(new Option('--status <status>', 'list only these').choices(JobStatus.options))
    .option('-c, --collection <name>', "list only this collection's")
    .option('--cancel', 'stop the job; what it has added stays')
    .addOption(
      new Option('--retry', 'run the job again for what it left undone, and wait').conflicts('cancel'),
    )
    .option(...JSON_OPTION)
    .action((id: string | undefined, options: JobOptions) => {
      if (id === undefined && (options.cancel || options.retry))
        throw new ShirabeError('invalid_request', 'Give the id of the job. "shirabe jobs" lists them.');
      return withClient(settings(), signal, async (client) => {
        client.needsModel = options.retry === true;
        const reply = await fetchJobs(client, id, options);
        if (options.json) printJson(reply);
        for (const job of options.json ? [] : 'items' in reply ? reply.items : [reply]) {
          const failed = job.failures.length > 0 ? `, ${job.failures.length} failed` : '';
          print(
            `${job.id}  ${job.created_at}  ${job.kind.padEnd(7)} ${job.status.padEnd(9)} ${job.collection ?? ''}  ${job.completed}/${job.total}${failed}`,
          );
          if (job.error) print(`  ${oneLine(job.error.detail, 600)}`);
          for (const note of id ? [...job.failures, ...job.warnings] : [])
            print(`  ${oneLine(`${note.id}: ${note.detail}`, 600)}`);
        }
      });
    });
};
