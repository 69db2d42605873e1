// Runs Shirabe as a cluster on loopback, with its stores, until it is interrupted. Its data goes with it.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '@shirabe/contracts';
import {
  chromaProgram,
  findProgram,
  freePort,
  missingProgram,
  natsServer,
  postgresServer,
  qdrantProgram,
  startChroma,
  startNats,
  startPostgres,
  startQdrant,
  startServer,
  type RunningServer,
} from '@shirabe/testing';

const BEHIND_THE_GATEWAY = ['research-rag', 'dev-rag', 'evaluator', 'router-agent'];

const running: RunningServer[] = [];
const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());

async function keep<Server extends RunningServer>(starting: Promise<Server>): Promise<Server> {
  const server = await starting;
  running.push(server);
  interruption.signal.throwIfAborted();
  return server;
}

async function startStores(): Promise<Record<string, string>> {
  const postgres = await keep(startPostgres());
  const nats = await keep(startNats());
  const qdrant = await keep(startQdrant({ own: true }));
  const chroma = await keep(startChroma());
  if (qdrant.isStandIn)
    console.error(
      "qdrant is not on PATH, so a stand-in over the local mode of Qdrant's Python client runs in its place.",
    );
  return {
    SHIRABE_DATABASE_URL: await postgres.createDatabase(),
    SHIRABE_NATS_URL: nats.url,
    SHIRABE_QDRANT_URL: qdrant.url,
    SHIRABE_CHROMA_URL: chroma.url,
  };
}

async function serve(name: string, settings: Record<string, string>): Promise<RunningServer> {
  const port = `${await freePort()}`;
  const url = `http://127.0.0.1:${port}`;
  return startServer(url, (folder) => ({
    command: join(import.meta.dirname, '../bin/shirabe'),
    args: ['serve', name],
    // So that a relative SHIRABE_CONFIG is found.
    cwd: process.env.INIT_CWD ?? process.cwd(),
    env: {
      SHIRABE_LOG: process.env.SHIRABE_LOG ?? 'warn',
      SHIRABE_HOME: folder,
      SHIRABE_HOST: '127.0.0.1',
      SHIRABE_PORT: port,
      ...settings,
    },
    echo: process.stderr,
    stopSignal: 'TERM',
    isReady: () =>
      fetch(`${url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      ),
  }));
}

function printExports(variables: Record<string, string>): void {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  console.log(`export ${assignments.join(' ')}`);
}

async function run(): Promise<void> {
  const missing = [postgresServer, natsServer, qdrantProgram, chromaProgram].filter(
    ({ command }) => !findProgram(command),
  );
  if (missing.length > 0) throw new Error(missing.map(missingProgram).join('\n'));

  console.error('Starting PostgreSQL, NATS, Qdrant and Chroma.');
  const stores = await startStores();
  console.error('Starting the five services.');
  const key = randomBytes(24).toString('hex');
  const settings = { ...stores, SHIRABE_ADMIN_KEY: key };
  for (const name of BEHIND_THE_GATEWAY) await keep(serve(name, settings));
  const gateway = await keep(serve('gateway', settings));

  console.error('\nTo use it from another shell:');
  printExports({ SHIRABE_URL: gateway.url, SHIRABE_KEY: key });
  console.error('\nTo reach the stores, or to add a replica with `SHIRABE_PORT=0 bin/shirabe serve NAME`:');
  printExports(settings);
  console.error('\nCtrl-C stops everything and deletes its data.');
  while (true) await setTimeout(60_000, undefined, { signal: interruption.signal });
}

try {
  await run();
} catch (error) {
  if (!interruption.signal.aborted) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
for (const server of running.reverse()) await server.stop();
