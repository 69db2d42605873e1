import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { findProgram, missingProgram, type Program } from './programs.ts';

export const natsServer: Program = {
  command: 'nats-server',
  install: 'sudo apt-get install nats-server (Debian), or brew install nats-server (macOS)',
};

export interface RunningNats {
  url: string;
  stop: () => Promise<void>;
}

/** Starts a real nats-server on a loopback port of its own choosing, and waits until it listens. */
export async function startNats(): Promise<RunningNats> {
  const path = findProgram(natsServer.command);
  if (!path) throw new Error(missingProgram(natsServer));

  const server = spawn(path, ['--addr', '127.0.0.1', '--port', '-1'], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = new Promise((resolve) => server.once('close', resolve));
  const address = await new Promise<string>((resolve, reject) => {
    const log: string[] = [];
    createInterface(server.stderr).on('line', (line) => {
      log.push(line);
      const listening = /Listening for client connections on (\S+)/.exec(line)?.[1];
      if (listening) resolve(listening);
    });
    server.once('error', reject);
    server.once('close', () => reject(new Error(`nats-server ended before it listened:\n${log.join('\n')}`)));
  });

  return {
    url: `nats://${address}`,
    async stop() {
      server.kill();
      await closed;
    },
  };
}
