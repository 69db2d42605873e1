import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const launcher = fileURLToPath(new URL('../../bin/shirabe', import.meta.url));
const SAMPLE_MS = 250;

export type Settings = Record<string, string>;

/** Only the model cache is shared with the user's own Shirabe. */
function start(args: string[], settings: Settings) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SHIRABE_(?!CACHE)|OTEL_)/.test(name));
  const env = { ...Object.fromEntries(inherited), SHIRABE_PORT: '0', SHIRABE_LOG: 'error', ...settings };
  return spawn(launcher, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
}

/** The resident memory of a process and its children, which parse and embed. */
export async function megabytesOf({ pid }: ChildProcess): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce(
    (sum, [own, parent, kilobytes = 0]) => sum + (own === pid || parent === pid ? kilobytes / 1024 : 0),
    0,
  );
}

export interface Timed {
  seconds: number;
  /** Zero unless it was sampled. */
  megabytes: number;
  stdout: string;
}

/** Runs a whole command, start-up included. Sampling its memory takes a little of the machine. */
export async function timeCommand(
  args: string[],
  settings: Settings,
  { samples = false } = {},
): Promise<Timed> {
  const started = performance.now();
  const child = start(args, settings);
  const ended = once(child, 'exit').then(() => (performance.now() - started) / 1000);
  const stdout = text(child.stdout);
  let megabytes = 0;
  while (samples && child.exitCode === null && child.signalCode === null) {
    megabytes = Math.max(megabytes, await megabytesOf(child));
    await setTimeout(SAMPLE_MS);
  }
  const seconds = await ended;
  if (child.exitCode !== 0) throw new Error(`shirabe ${args.join(' ')} failed: ${await stdout}`);
  return { seconds, megabytes, stdout: await stdout };
}

/** Runs `use` while `shirabe up` hosts the data folder. */
export async function withHost<Result>(
  settings: Settings,
  use: (host: ChildProcess) => Promise<Result>,
): Promise<Result> {
  const host = start(['up'], settings);
  const ended = once(host, 'exit');
  try {
    await Promise.race([once(host.stdout, 'data'), ended]);
    if (host.exitCode !== null) throw new Error('shirabe up did not start.');
    return await use(host);
  } finally {
    host.kill('SIGTERM');
    await ended;
  }
}
