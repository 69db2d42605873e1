import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const launcher = fileURLToPath(new URL('../../../bin/shirabe', import.meta.url));

/** Whatever the developer has set for their own Shirabe stays out of the tests, but for the model cache. */
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(SHIRABE_(?!CACHE)|OPENAI_|LANG(SMITH|CHAIN)_|OTEL_|NODE_OPTIONS|FORCE_COLOR)/.test(name),
  ),
);

/** Starts the real command. */
export function launch(args: string[], env: Record<string, string>, input = '') {
  const child = spawn(launcher, args, { env: { ...inherited, SHIRABE_PORT: '0', ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.end(input);
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

export function shirabe(args: string[], env: Record<string, string>, input?: string) {
  return launch(args, env, input).ended;
}
