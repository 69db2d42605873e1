import {
  ChangeKind,
  JobAccepted,
  Optimization,
  Release,
  ReleaseChange,
  ShirabeError,
} from '@shirabe/contracts';
import { Option } from 'commander';
import { path, withClient, type Client } from '../client/client.ts';
import { waitForJobs } from '../client/jobs.ts';
import { describeChange, describeRelease, showEvidence } from '../output/releases.ts';
import { indented, inert, print, printJson } from '../output/terminal.ts';
import { JSON_OPTION, wholeNumber, type Register } from './command.ts';

interface Printing {
  json?: boolean;
}

interface OptimizeOptions extends Printing {
  activate?: boolean;
  modelCalls?: number;
}

async function optimizeAndWait(
  client: Client,
  { activate, modelCalls, json }: OptimizeOptions,
): Promise<void> {
  const body = { activate, model_calls: modelCalls };
  const { job_id } = await client.json(JobAccepted, 'POST', '/v1/optimizations', body);
  const [job] = await waitForJobs(client, [job_id], ['Optimising', 'steps']);
  if (job?.status !== 'done')
    throw job?.error
      ? new ShirabeError(job.error)
      : new ShirabeError('cancelled', 'The optimisation was cancelled.');
  const ended = await client.json(Optimization, 'GET', path`/v1/optimizations/${job_id}`);
  const { release_id, detail, outcome } = ended;
  const release =
    release_id === null ? null : await client.json(Release, 'GET', path`/v1/releases/${release_id}`);
  if (json) {
    printJson({ ...ended, release });
    return;
  }
  print(indented('', inert(detail ?? '')));
  if (release) showEvidence(release);
  if (release && outcome === 'passed')
    print(`\n"shirabe releases activate ${release.number}" makes it live.`);
}

export const optimize: Register = (program, { settings, signal }) => {
  program
    .command('optimize')
    .description('learn a release from the feedback, test it, and wait')
    .option('--activate', 'make it live if it passes the gate')
    .option('--model-calls <number>', 'the most chat calls that it may make', wholeNumber)
    .option(...JSON_OPTION)
    .action((options: OptimizeOptions) =>
      withClient(settings(), signal, (client) => optimizeAndWait(client, options)),
    );
};

export const releases: Register = (program, { settings, signal }) => {
  const call = <Result>(use: (client: Client) => Promise<Result>): Promise<Result> =>
    withClient(settings(), signal, (client) => {
      client.needsModel = false;
      return use(client);
    });
  const makeLive = async (route: string, { json }: Printing): Promise<void> => {
    const live = await call((client) => client.json(Release, 'POST', route));
    if (json) printJson(live);
    else print(live.number === 0 ? 'The defaults are live.' : `Release ${live.number} is live.`);
  };
  const command = program
    .command('releases')
    .description('list, inspect, activate and roll back what was learned');
  const RELEASE = ['<release>', 'its number or id, or "defaults"'] as const;

  command
    .command('list', { isDefault: true })
    .description('list the releases, newest first')
    .option(...JSON_OPTION)
    .action(async ({ json }: Printing) => {
      const items = await call((client) => client.all(Release, '/v1/releases'));
      if (json) printJson({ items, next_cursor: null });
      else print(items.map(describeRelease).join('\n'));
    });

  command
    .command('show')
    .description("show a release's evidence")
    .argument(...RELEASE)
    .option(...JSON_OPTION)
    .action(async (id: string, { json }: Printing) => {
      const release = await call((client) => client.json(Release, 'GET', path`/v1/releases/${id}`));
      if (json) {
        printJson(release);
        return;
      }
      print(`${describeRelease(release)}\n\n${indented('', inert(release.verdict))}`);
      showEvidence(release);
    });

  command
    .command('changes')
    .description('list what a release has learned')
    .argument(...RELEASE)
    .addOption(new Option('--kind <kind>', 'only these').choices(ChangeKind.options))
    .option(...JSON_OPTION)
    .action(async (id: string, { kind, json }: Printing & { kind?: ChangeKind }) => {
      const items = await call((client) =>
        client.all(ReleaseChange, path`/v1/releases/${id}/changes`, kind && `&kind=${kind}`),
      );
      if (json) printJson({ items, next_cursor: null });
      else print(items.map(describeChange).join('\n') || 'It has no such changes.');
    });

  command
    .command('activate')
    .description('make a release live, on every replica')
    .argument(...RELEASE)
    .option(...JSON_OPTION)
    .action((id: string, options: Printing) => makeLive(path`/v1/releases/${id}/activate`, options));

  command
    .command('rollback')
    .description('go back to the release that was live before')
    .option(...JSON_OPTION)
    .action((options: Printing) => makeLive('/v1/releases/rollback', options));
};
