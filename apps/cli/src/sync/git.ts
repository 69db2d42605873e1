import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ShirabeError } from '@shirabe/contracts';

export interface GitOptions {
  signal: AbortSignal;
  /** Settings for this call, as NAME=VALUE. They show in the process's arguments. */
  config?: string[];
  env?: Record<string, string>;
  /** Blanked out of whatever git says. */
  secrets?: string[];
  /** Git is ended if it prints nothing for this long. */
  silenceMs?: number;
}

const SILENCE_MS = 60_000;
const LAST_WORDS = 8192;

/** Git sets these for a hook. Passed on, they would aim every call at the hook's repository. */
const AIMING = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_HTTP_LOW_SPEED_LIMIT: '1',
  GIT_HTTP_LOW_SPEED_TIME: String(SILENCE_MS / 1000),
};
const CONFIG = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'gc.autoDetach=false'];

export class GitSilent extends Error {}

function complaintIn(printed: string, secrets: string[]): string {
  const lines = printed
    .split(/[\r\n]+/)
    .filter((line) => line.trim() && !/\d% \(|^Cloning|^hint:/.test(line));
  return secrets
    .reduce((text, secret) => text.replaceAll(secret, '***'), lines.slice(-5).join(' '))
    .replace(/:\/\/[^/\s]*@/g, '://')
    .slice(-600);
}

/** Runs git in a folder, and yields the NUL-separated fields that it prints. Leaving the loop ends it. */
export async function* gitFields(
  folder: string,
  args: string[],
  options: GitOptions,
): AsyncGenerator<string> {
  const { signal, config = [], secrets = [], silenceMs = SILENCE_MS } = options;
  signal.throwIfAborted();
  const inherited = Object.entries(process.env).filter(([name]) => !AIMING.test(name));
  const child = spawn(
    'git',
    ['-C', folder, ...[...CONFIG, ...config].flatMap((one) => ['-c', one]), ...args],
    {
      env: { ...Object.fromEntries(inherited), ...UNATTENDED, ...options.env },
      stdio: ['ignore', 'pipe', 'pipe'],
      // A session of its own has no terminal for ssh to prompt on, and can be ended along with its helpers.
      detached: true,
    },
  );
  await once(child, 'spawn').catch((cause: unknown) => {
    throw new ShirabeError('unavailable', "The git program can't be run. Install it, on the PATH.", {
      cause,
    });
  });

  const { promise: closed, resolve, reject } = Promise.withResolvers<number | null>();
  closed.catch(() => undefined);
  child.once('close', resolve);
  const end = (reason?: unknown): void => {
    reject(reason);
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGKILL');
    child.stderr.destroy();
  };
  const abort = (): void => end(signal.reason);
  signal.addEventListener('abort', abort);
  const timer = setTimeout(
    () => end(new GitSilent(`git was silent for ${silenceMs / 1000} seconds`)),
    silenceMs,
  );
  let printed = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    printed = (printed + text).slice(-LAST_WORDS);
    timer.refresh();
  });

  try {
    signal.throwIfAborted();
    let rest = '';
    for await (const text of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      timer.refresh();
      const fields = (rest + text).split('\0');
      rest = fields.pop() ?? '';
      yield* fields;
    }
    const code = await closed;
    if (code !== 0) throw new Error(complaintIn(printed, secrets) || `git ended with ${code ?? 'a signal'}`);
    if (rest !== '') yield rest.trim();
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
    end();
  }
}

export function git(folder: string, args: string[], options: GitOptions): Promise<string[]> {
  return Array.fromAsync(gitFields(folder, args, options));
}
