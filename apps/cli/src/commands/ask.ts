import { createInterface } from 'node:readline';
import { messageOf, ShirabeError, type AskRequest, type Run } from '@shirabe/contracts';
import { withClient, type Client } from '../client/client.ts';
import { afterAnswer } from '../output/answer.ts';
import { indented, inert, oneLine, print, printJson, styled, tell } from '../output/terminal.ts';
import type { Register } from './command.ts';
import { withLookupOptions, type LookupOptions } from './lookup-options.ts';

const CLEAR_LINE = '\r\x1b[K';

/** Prints each sentence as it passes. Until the first, a terminal shows the step that the run is at. */
export async function askAloud(client: Client, request: AskRequest): Promise<Run> {
  const status = (text: string) =>
    process.stderr.isTTY && process.stderr.write(CLEAR_LINE + styled('dim', text));
  const rewrites: string[] = [];
  let answer = '';
  let printedLines = 0;
  // The last line may still grow, so a terminal draws it again and a pipe waits for it.
  const show = (isFinal: boolean): void => {
    const lines = indented('', inert(answer)).split('\n');
    const whole = lines.slice(printedLines, isFinal ? undefined : -1);
    printedLines += whole.length;
    if (process.stdout.isTTY) process.stdout.write(CLEAR_LINE);
    for (const line of whole) print(line);
    if (process.stdout.isTTY && !isFinal) process.stdout.write(lines.at(-1) ?? '');
  };

  const run = await client.ask(request, ({ event, data }) => {
    if (event === 'step' && data.node === 'rewrite') rewrites.push(data.detail);
    if (answer === '') status(event === 'step' ? oneLine(data.detail, 38) : '');
    if (event !== 'text') return;
    answer += data.text;
    show(false);
  });
  if (answer !== '') show(true);
  process.stdout.write(afterAnswer(run, rewrites));
  return run;
}

async function askOnce(client: Client, request: AskRequest, json = false): Promise<Run> {
  const run = json ? await client.ask(request, () => undefined) : await askAloud(client, request);
  if (json) printJson(run);
  if (run.status === 'failed' || run.status === 'cancelled') {
    tell(run.error?.detail ?? 'The run was cancelled.');
    process.exitCode = 1;
  }
  return run;
}

async function converse(
  client: Client,
  request: Omit<AskRequest, 'question'>,
  json?: boolean,
): Promise<void> {
  const isTyped = process.stdin.isTTY;
  if (isTyped) tell('Ask a question. Ctrl-D ends the conversation.');
  const lines = createInterface({
    input: process.stdin,
    output: isTyped ? process.stderr : undefined,
    prompt: '\n? ',
    signal: client.signal,
  });
  // The line editor takes Ctrl-C for itself, and a run in progress should hear of it.
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  let isOpen = true;
  lines.once('close', () => (isOpen = false));
  const prompt = (): void => {
    if (isOpen) lines.prompt();
  };

  let { thread_id } = request;
  prompt();
  for await (const question of lines) {
    if (/^\s*\/?(?:exit|quit)\s*$/i.test(question)) break;
    try {
      if (question.trim() !== '')
        ({ thread_id } = await askOnce(client, { ...request, question, thread_id }, json));
    } catch (error) {
      if (!(error instanceof ShirabeError && isTyped)) throw error;
      tell(messageOf(error));
    }
    if (!isTyped && !json) print();
    prompt();
  }
}

export const ask: Register = (program, { settings, signal }) => {
  withLookupOptions(program.command('ask'))
    .description('answer a question from the documents; with no question, hold a conversation')
    .argument('[question...]')
    .option('--thread <id>', 'continue this thread')
    .action((words: string[], { json, thread, ...options }: LookupOptions & { thread?: string }) =>
      withClient(settings(), signal, async (client) => {
        const request = { ...options, thread_id: thread };
        await (words.length > 0
          ? askOnce(client, { ...request, question: words.join(' ') }, json)
          : converse(client, request, json));
      }),
    );
};
