import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Certificates } from './certificates.ts';

export interface RunningServer {
  url: string;
  /** Ends the process and deletes its data. */
  stop: () => Promise<void>;
  /** Ends the process, keeping its data. */
  pause: () => Promise<void>;
  /** Starts it again on the same port. `wipe` gives it an empty volume. */
  resume: (options?: { wipe?: boolean }) => Promise<void>;
}

export interface ServerSecurity {
  key?: string;
  tls?: Certificates;
}

export interface Account {
  uid: number;
  gid: number;
}

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
  /** By default, its scratch folder. */
  cwd?: string;
  /** Where to repeat its output. */
  echo?: NodeJS.WritableStream;
  stopSignal: 'INT' | 'TERM' | 'KILL';
  isReady: (log: string) => boolean | Promise<boolean>;
}

// The pipe on standard input closes however this process ends, SIGKILL included, and the server goes with it.
const TETHER = 'exec 3<&0; (read -r _ <&3; kill -s "$0" 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';
const START_MS = 110_000;
const LOG_CHARACTERS = 20_000;

export function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function launch(how: Launch, folder: string, account?: Account): Promise<() => Promise<void>> {
  const child = spawn('/bin/sh', ['-c', TETHER, how.stopSignal, how.command, ...how.args], {
    cwd: how.cwd ?? folder,
    env: { ...process.env, ...how.env },
    detached: true,
    ...account,
  });
  let log = '';
  const record = (chunk: Buffer): void => {
    log = `${log}${chunk.toString()}`.slice(-LOG_CHARACTERS);
    how.echo?.write(chunk);
  };
  for (const output of [child.stdout, child.stderr]) output.on('data', record);
  await once(child, 'spawn');

  const exited = once(child, 'exit');
  const end = async (): Promise<void> => {
    child.ref();
    child.kill(`SIG${how.stopSignal}`);
    await exited;
  };
  const until = Date.now() + START_MS;
  while (!(await how.isReady(log))) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > until) {
      await end();
      throw new Error(`${how.command} did not start:\n${log}`);
    }
    await setTimeout(20);
  }
  // A test that fails before it stops its server must not keep Jest from ending.
  for (const handle of [child, ...(child.stdio.slice(0, 3) as Socket[])]) handle.unref();
  return end;
}

/** Runs a server in a scratch folder of its own. `prepare` is called with that folder whenever it is empty. */
export async function startServer(
  url: string,
  prepare: (folder: string) => Launch | Promise<Launch>,
  account?: Account,
): Promise<RunningServer> {
  const folder = mkdtempSync(join(tmpdir(), 'shirabe-server-'));
  let how: Launch | undefined;
  let end: (() => Promise<void>) | undefined;

  async function pause(): Promise<void> {
    await end?.();
    end = undefined;
  }
  async function stop(): Promise<void> {
    await pause();
    rmSync(folder, { recursive: true, force: true });
  }
  async function resume({ wipe = false } = {}): Promise<void> {
    if (wipe || !how) {
      await stop();
      mkdirSync(folder, { mode: 0o700 });
      if (account) chownSync(folder, account.uid, account.gid);
      how = await prepare(folder);
    }
    end ??= await launch(how, folder, account);
  }

  await resume().catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { url, stop, pause, resume };
}
