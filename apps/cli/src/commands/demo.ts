import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ShirabeError, type Run } from '@shirabe/contracts';
import { z } from 'zod';
import { addInputs } from '../add/add.ts';
import { findInput } from '../add/inputs.ts';
import { withClient, type Client } from '../client/client.ts';
import { count, indented, print, printJson, styled } from '../output/terminal.ts';
import { examplesFolder } from '../package.ts';
import { askAloud } from './ask.ts';
import { JSON_OPTION, type Register } from './command.ts';
import { runEverything } from './up.ts';

const folder = join(examplesFolder, 'demo');
const Questions = z.array(z.object({ question: z.string(), shows: z.string() }));

async function demonstrate(client: Client, json = false): Promise<void> {
  let documents = 0;
  for (const collection of ['research', 'development']) {
    const { completed, failures } = await addInputs(
      client,
      collection,
      [await findInput(join(folder, collection))],
      {},
    );
    if (failures[0])
      throw new ShirabeError('internal', `The example ${failures[0].id} failed: ${failures[0].detail}`);
    documents += completed;
  }
  if (!json)
    print(`Loaded ${count(documents, 'made-up document')} about a battery company into a scratch folder.`);

  const runs: Run[] = [];
  for (const { question, shows } of Questions.parse(
    JSON.parse(await readFile(join(folder, 'questions.json'), 'utf8')),
  )) {
    if (!json)
      print(`\n${styled('dim', `── ${shows}`)}\n${indented('? ', styled(['bold', 'cyan'], question))}\n`);
    const run = json ? await client.ask({ question }, () => undefined) : await askAloud(client, { question });
    if (run.error) throw new ShirabeError(run.error);
    runs.push(run);
  }
  if (json) printJson({ runs });
  else
    print(`\nNow your own documents:  ${styled('bold', 'shirabe add research ./papers && shirabe ask "…"')}`);
}

export const demo: Register = (program, { settings: load, signal }) => {
  program
    .command('demo')
    .description('answer a few questions from made-up documents, with nothing to set up')
    .option('--serve', 'then keep serving them until interrupted')
    .option(...JSON_OPTION)
    .action(async ({ serve, json }: { serve?: boolean; json?: boolean }) => {
      const own = load();
      const home = await mkdtemp(join(tmpdir(), 'shirabe-demo-'));
      // The examples must never reach a real deployment, whatever the environment points at.
      const servers = {
        url: undefined,
        natsUrl: undefined,
        databaseUrl: undefined,
        qdrant: undefined,
        chroma: undefined,
      };
      const settings = { ...own, ...servers, home, key: undefined };
      try {
        await withClient(settings, signal, (client) => demonstrate(client, json));
        if (serve) await runEverything(settings, signal);
      } finally {
        await rm(home, { recursive: true, force: true });
      }
    });
};
