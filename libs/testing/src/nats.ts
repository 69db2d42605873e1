import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Certificates } from './certificates.ts';
import { freePort } from './free-port.ts';
import { requireProgram, type Program } from './programs.ts';
import { startServer, type RunningServer } from './server.ts';

export const natsServer: Program = {
  command: 'nats-server',
  install: 'sudo apt-get install nats-server (Debian), or brew install nats-server (macOS)',
};

export interface NatsOptions {
  user?: string;
  password?: string;
  token?: string;
  tls?: Certificates;
  /** Clients must show a certificate from the same CA. */
  verifyClients?: boolean;
  /** More settings, as nats-server's own file has them. */
  config?: Record<string, unknown>;
  /** To take the place of a server that has stopped. */
  port?: number;
}

export type RunningNats = RunningServer;

/** Starts a real nats-server on loopback. Its URL holds no credentials. */
export async function startNats(options: NatsOptions = {}): Promise<RunningNats> {
  const { user, password, token, tls, verifyClients, config } = options;
  const command = requireProgram(natsServer);
  const listen = `127.0.0.1:${options.port ?? (await freePort())}`;
  const settings = {
    listen,
    authorization: (user ?? token) && { user, password, token },
    tls: tls && {
      cert_file: tls.certFile,
      key_file: tls.keyFile,
      ca_file: tls.caFile,
      verify: verifyClients,
    },
    ...config,
  };
  return startServer(`${tls ? 'tls' : 'nats'}://${listen}`, (folder) => {
    writeFileSync(join(folder, 'nats.conf'), JSON.stringify(settings, undefined, 2));
    return {
      command,
      args: ['--config', 'nats.conf'],
      stopSignal: 'TERM',
      isReady: (log) => log.includes('Listening for client connections'),
    };
  });
}
