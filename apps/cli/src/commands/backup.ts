import { ShirabeError } from '@shirabe/contracts';
import type { Contents } from '@shirabe/database';
import { withClient } from '../client/client.ts';
import { count, printJson, tell } from '../output/terminal.ts';
import type { CliSettings } from '../settings/settings.ts';
import { JSON_OPTION, type Register } from './command.ts';
import { reindexCollections } from './reindex.ts';

function withDatabase(settings: CliSettings): CliSettings {
  if (settings.databaseUrl ?? !settings.url) return settings;
  throw new ShirabeError(
    'invalid_settings',
    'This command works on the database, not through SHIRABE_URL. Run it where the gateway runs, or set SHIRABE_DATABASE_URL.',
  );
}

function describe({ collections, documents, runs }: Contents): string {
  return `${count(collections, 'collection')}, ${count(documents, 'document')} and ${count(runs, 'run')}`;
}

export const backup: Register = (program, { settings, signal }) => {
  program
    .command('backup')
    .description('write all that is stored to one file, while Shirabe runs')
    .argument('<file>', 'a new file, or - for standard output')
    .option(...JSON_OPTION)
    .action(async (file: string, { json }: { json?: boolean }) => {
      if (json && file === '-')
        throw new ShirabeError('invalid_request', '--json needs standard output. Name a file.');
      const { backUp } = await import('../host/backups.ts');
      const contents = await backUp(withDatabase(settings()), file, signal);
      if (json) printJson(contents);
      else tell(`Backed up ${describe(contents)}.`);
    });
};

export const restore: Register = (program, { settings: load, signal }) => {
  program
    .command('restore')
    .description('load a backup into this install, and rebuild its indexes')
    .argument('<file>', 'a backup, or - for standard input')
    .option('--replace', 'delete all that this install holds, if it is in use')
    .option(...JSON_OPTION)
    .action(async (file: string, { replace, json }: { replace?: boolean; json?: boolean }) => {
      const settings = withDatabase(load());
      const { restoreFrom } = await import('../host/backups.ts');
      const { hasGateway, ...contents } = await restoreFrom(settings, file, { replace, signal });
      tell(`Restored ${describe(contents)}.`);
      if (!hasGateway)
        tell('Each RAG service fills its indexes when it runs. Until then, replies say so in "degraded".');
      const jobs = hasGateway
        ? await withClient(settings, signal, (client) => reindexCollections(client, [], { json }))
        : [];
      if (json) printJson({ ...contents, jobs });
    });
};
