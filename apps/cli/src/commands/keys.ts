import { IssuedKey, Key, Me, Role } from '@shirabe/contracts';
import { InvalidArgumentError, Option } from 'commander';
import { path, withClient, type Client } from '../client/client.ts';
import { oneLine, print, printJson, styled, tell } from '../output/terminal.ts';
import { JSON_OPTION, names, type Register } from './command.ts';

interface CreateOptions {
  role: Role;
  groups?: string[];
  subject?: string;
  expires?: string;
  forwardsUsers?: boolean;
  json?: boolean;
}

function expiry(value: string): string {
  const [, amount, unit] = /^(\d{1,5})([hd])$/.exec(value) ?? [];
  if (amount)
    return new Date(Date.now() + Number(amount) * (unit === 'd' ? 24 : 1) * 3_600_000).toISOString();
  if (/^\d{4}-/.test(value)) return value;
  throw new InvalidArgumentError('Give days or hours, such as 90d or 12h, or a date such as 2027-03-31.');
}

function describeRights({ role, groups }: Pick<Key, 'role' | 'groups'>): string {
  return groups.length > 0 ? `${role} in ${oneLine(groups.join(', '), 600)}` : role;
}

function describeKey(key: Key): string {
  const { id, name, subject, expires_at, forwards_users } = key;
  const facts = [
    describeRights(key),
    subject !== `key:${id}` && `as ${subject}`,
    forwards_users && 'forwards users',
    expires_at && `${Date.parse(expires_at) > Date.now() ? 'expires' : 'expired'} ${expires_at}`,
  ];
  return `${id}  ${styled('bold', name)}  ${facts.filter(Boolean).join('; ')}`;
}

function describeMe(me: Me): string {
  const most = (limit: number | null): string => limit?.toLocaleString('en') ?? 'unlimited';
  return [
    `${styled('bold', oneLine(me.subject, 600))}  ${describeRights(me)}`,
    `Requests a minute: ${most(me.quota.requests_per_minute)}`,
    `Chat tokens today: ${me.tokens_today.toLocaleString('en')} of ${most(me.quota.tokens_per_day)}`,
  ].join('\n');
}

export const keys: Register = (program, { settings, signal }) => {
  const call = <Result>(use: (client: Client) => Promise<Result>): Promise<Result> =>
    withClient(settings(), signal, (client) => {
      client.needsModel = false;
      return use(client);
    });
  const command = program.command('keys').description('list, make and revoke API keys');

  command
    .command('list', { isDefault: true })
    .description('list the keys, newest first')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const items = await call((client) => client.all(Key, '/v1/keys'));
      if (json) printJson({ items, next_cursor: null });
      else print(items.map(describeKey).join('\n') || 'No keys yet. "shirabe keys create NAME" makes one.');
    });

  command
    .command('create')
    .description('make a key, and print it this once')
    .argument('<name>')
    .addOption(new Option('--role <role>', 'what it may do').choices(Role.options).default('reader'))
    .option('--groups <names>', 'the groups whose documents it may read', names)
    .option('--subject <name>', "who owns its threads; give a key's successor the same")
    .option('--expires <when>', 'such as 90d, 12h or 2027-03-31', expiry)
    .option('--forwards-users', 'for a shared front end that names each user in a header')
    .option(...JSON_OPTION)
    .action(async (name: string, { expires, forwardsUsers, json, ...rights }: CreateOptions) => {
      const request = { name, ...rights, expires_at: expires, forwards_users: forwardsUsers };
      const issued = await call((client) => client.json(IssuedKey, 'POST', '/v1/keys', request));
      if (json) {
        printJson(issued);
        return;
      }
      // The key stands alone on standard output, for a script to take.
      tell(`Made the key ${issued.id}: ${describeRights(issued)}. It will not be shown again.`);
      print(issued.key);
    });

  command
    .command('revoke')
    .description('revoke a key, at once and on every replica')
    .argument('<id>')
    .option(...JSON_OPTION)
    .action(async (id: string, { json }: { json?: boolean }) => {
      await call((client) => client.send('DELETE', path`/v1/keys/${id}`));
      if (json) printJson({ revoked: id });
      else print(`Revoked ${id}.`);
    });

  command
    .command('whoami')
    .description('show the subject, role, groups and quota of the key in use')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const me = await call((client) => client.json(Me, 'GET', '/v1/me'));
      if (json) printJson(me);
      else print(describeMe(me));
    });
};
