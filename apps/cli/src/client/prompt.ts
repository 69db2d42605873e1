import { createInterface, type Interface } from 'node:readline';

/** Asks the person at the terminal for one line, which may start as `draft`. Undefined once the input ends. */
export type Prompt = (question: string, draft?: string) => Promise<string | undefined>;

export function openLines(signal: AbortSignal): Interface {
  const output = process.stdin.isTTY ? process.stderr : undefined;
  // The line editor takes Ctrl-C for itself, and a run in progress should hear of it.
  return createInterface({ input: process.stdin, output, signal }).on('SIGINT', () =>
    process.kill(process.pid, 'SIGINT'),
  );
}

export function promptOn(lines: Interface): Prompt {
  return (question, draft = '') =>
    new Promise((resolve) => {
      const ended = (): void => {
        resolve(undefined);
      };
      lines.once('close', ended).question(question, (line) => {
        lines.off('close', ended);
        resolve(line);
      });
      lines.write(draft);
    });
}

/** Undefined where no one can both see a question and answer it. */
export function terminalPrompt(signal: AbortSignal): Prompt | undefined {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  return async (question, draft) => {
    const lines = openLines(signal);
    return promptOn(lines)(question, draft).finally(() => {
      lines.close();
    });
  };
}
