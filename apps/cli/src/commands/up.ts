import { parseOrRefuse, ServiceLabel, ShirabeError } from '@shirabe/contracts';
import { Argument, Option } from 'commander';
import { adminKeyPath, hostAddress, lockHome, type HomeLock } from '../host/home.ts';
import type { Host } from '../host/host.ts';
import { serviceNames, stores, type FurtherRag, type ServiceName } from '../host/services.ts';
import { untilAborted } from '../host/signals.ts';
import { print, styled } from '../output/terminal.ts';
import { outbound, publicAddress } from '../settings/outbound.ts';
import type { CliSettings } from '../settings/settings.ts';
import type { Register } from './command.ts';

/** Output that is not a terminal may be a log, and the readers of a server's log should not become its admins. */
async function consoleAddress(settings: CliSettings, host: Host): Promise<string> {
  const isPrivate = process.stdout.isTTY || /^(127\.[\d.]+|::1|localhost)$/.test(settings.host);
  return isPrivate
    ? `${styled(['bold', 'cyan'], await host.signInLink())}  (signs you in, once)`
    : `${host.url}/  ("shirabe console" prints a link that signs you in)`;
}

async function banner(settings: CliSettings, host: Host): Promise<string> {
  const { url } = host;
  const { home, databaseUrl, adminKey, chat } = settings;
  return [
    `${styled('bold', 'Shirabe')} is listening on ${url}`,
    `  Console     ${await consoleAddress(settings, host)}`,
    `  API docs    ${url}/docs`,
    `  Data        ${databaseUrl ? publicAddress(databaseUrl) : home}`,
    `  Admin key   ${adminKey ? 'from SHIRABE_ADMIN_KEY' : `in ${adminKeyPath(home)}`}`,
    `  Answers     ${chat.model ? `written by ${chat.model}` : 'quoted from the documents; set SHIRABE_MODEL to have them written'}`,
    `  Text goes   ${
      outbound(settings)
        .map((place) => `to ${place}`)
        .join(', and ') || 'nowhere outside this deployment'
    }`,
  ].join('\n');
}

async function hostUntilStopped(
  settings: CliSettings,
  names: readonly ServiceName[],
  signal: AbortSignal,
  lock?: HomeLock,
  rag?: FurtherRag,
): Promise<void> {
  const { startHost } = await import('../host/host.ts');
  const host = await startHost(settings, names, settings.log ?? (names.length > 1 ? 'warn' : 'info'), {
    rag,
    waitUntil: names.length > 1 ? undefined : signal,
  });
  lock?.announce(host.url);
  if (names.length > 1) print(await banner(settings, host));
  else host.log.info({ service: names[0], url: host.url, text_goes_to: outbound(settings) }, 'Listening');
  await untilAborted(signal);
  await host.close();
  lock?.release();
}

export async function runEverything(settings: CliSettings, signal: AbortSignal): Promise<void> {
  const lock = lockHome(settings.home);
  if (!lock) {
    const where = hostAddress(settings.home) ?? 'still starting';
    throw new ShirabeError(
      'conflict',
      `Another Shirabe (${where}) hosts ${settings.home}. Stop it, or set SHIRABE_HOME to another folder.`,
    );
  }
  await hostUntilStopped(settings, serviceNames, signal, lock);
}

export const up: Register = (program, { settings, signal }) => {
  program
    .command('up')
    .description('run all five services in this process')
    .action(() => runEverything(settings(), signal));
};

function furtherRag(
  service: ServiceName,
  options: Partial<FurtherRag>,
  settings: CliSettings,
): FurtherRag | undefined {
  const { name = '', description = '', store = 'database' } = options;
  if (service !== 'rag') {
    if (Object.keys(options).length === 0) return undefined;
    throw new ShirabeError('invalid_request', '--name, --description and --store go with "serve rag" only.');
  }
  if (store !== 'database' && !settings[store])
    throw new ShirabeError('invalid_settings', `--store ${store} needs SHIRABE_${store.toUpperCase()}_URL.`);
  return { name: parseOrRefuse(ServiceLabel, name, '--name'), description, store };
}

export const serve: Register = (program, { settings: load, signal }) => {
  program
    .command('serve')
    .description('run one service, over NATS')
    .addArgument(new Argument('<service>').choices([...serviceNames, 'rag']))
    .option('--name <name>', 'for rag, a further RAG service: its name, and that of its first collection')
    .option('--description <text>', 'for rag: what that collection holds')
    .addOption(
      new Option('--store <store>', 'for rag: where its vectors go (default: database)').choices(stores),
    )
    .action((name: ServiceName, options: Partial<FurtherRag>) => {
      const settings = load();
      const rag = furtherRag(name, options, settings);
      if (!settings.natsUrl) {
        throw new ShirabeError(
          'invalid_settings',
          'A service on its own needs NATS: set SHIRABE_NATS_URL, or run them all with "shirabe up".',
        );
      }
      // The first gateway on a data folder is the one that commands find there.
      return hostUntilStopped(
        settings,
        [name],
        signal,
        name === 'gateway' ? lockHome(settings.home) : undefined,
        rag,
      );
    });
};
