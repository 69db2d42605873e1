import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './free-port.ts';
import { requireProgram, type Program } from './programs.ts';
import { startServer, type Account, type RunningServer } from './server.ts';

export const postgresServer: Program = {
  command: 'postgres',
  install: 'sudo apt-get install postgresql (Debian), or brew install postgresql (macOS); 15 or later',
};

export interface RunningPostgres extends RunningServer {
  /** The URL of a new, empty database. */
  createDatabase: () => Promise<string>;
}

const run = promisify(execFile);

/** PostgreSQL refuses to run as root. */
function unprivilegedAccount(): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** Starts a real PostgreSQL on loopback. It sorts text as en-US does, so that reliance on byte order shows. */
export async function startPostgres(): Promise<RunningPostgres> {
  const programs = dirname(realpathSync(requireProgram(postgresServer)));
  const account = unprivilegedAccount();
  const port = await freePort();
  const password = randomUUID();
  const urlOf = (database: string): string => `postgres://shirabe:${password}@127.0.0.1:${port}/${database}`;

  const server = await startServer(
    urlOf('postgres'),
    async (folder) => {
      writeFileSync(join(folder, 'password'), password);
      const login = ['--username=shirabe', '--pwfile=password', '--auth=scram-sha-256'];
      const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US'];
      const args = ['--pgdata=data', '--no-sync', ...login, ...locale];
      await run(join(programs, 'initdb'), args, { cwd: folder, ...account });
      return {
        command: join(programs, 'postgres'),
        args: ['-D', 'data', '-h', '127.0.0.1', '-p', `${port}`, '-k', '', '--max_connections=200'],
        stopSignal: 'INT',
        isReady: (log) => log.includes('ready to accept connections'),
      };
    },
    account,
  );
  return {
    ...server,
    async createDatabase() {
      const name = `shirabe_${randomUUID().replaceAll('-', '')}`;
      await run(join(programs, 'createdb'), ['--maintenance-db', server.url, name]);
      return urlOf(name);
    },
  };
}
