import { ShirabeError, SignInLink } from '@shirabe/contracts';
import { withClient } from '../client/client.ts';
import { hostAddress, lockHome } from '../host/home.ts';
import { print, printJson } from '../output/terminal.ts';
import type { CliSettings } from '../settings/settings.ts';
import { JSON_OPTION, type Register } from './command.ts';

/** Other commands host the services for as long as they run, but a link has to outlive this one. */
function runningGateway({ url, home }: CliSettings): string {
  if (url) return url.replace(/\/+$/, '');
  const lock = lockHome(home);
  lock?.release();
  const address = lock ? undefined : hostAddress(home);
  if (address) return address;
  throw new ShirabeError(
    'unavailable',
    `No Shirabe is running on ${home}. Start one with "shirabe up", or set SHIRABE_HOME to the data folder that yours printed.`,
  );
}

export const consoleLink: Register = (program, { settings: load, signal }) => {
  program
    .command('console')
    .description('print a link that signs you in to the web console, once')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const settings = load();
      const gateway = runningGateway(settings);
      const { path, expires_at } = await withClient(settings, signal, (client) =>
        client.json(SignInLink, 'POST', '/v1/sign-in-links'),
      );
      if (json) printJson({ url: gateway + path, expires_at });
      else print(gateway + path);
    });
};
