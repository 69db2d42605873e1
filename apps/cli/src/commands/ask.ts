import { messageOf, ShirabeError, type AskRequest, type Run } from '@shirabe/contracts';
import { withClient, type Client } from '../client/client.ts';
import { openLines, promptOn } from '../client/prompt.ts';
import { showRun } from '../output/run.ts';
import { print, tell } from '../output/terminal.ts';
import type { Register } from './command.ts';
import { withLookupOptions, type LookupOptions } from './lookup-options.ts';

export async function askAloud(
  client: Client,
  request: AskRequest,
  options?: Parameters<typeof showRun>[2],
): Promise<Run> {
  return showRun(client, await client.begin('/v1/ask', request), options);
}

async function converse(
  client: Client,
  request: Omit<AskRequest, 'question'>,
  json?: boolean,
): Promise<void> {
  const isTyped = process.stdin.isTTY;
  if (isTyped) tell('Ask a question. Ctrl-D ends the conversation.');
  const lines = openLines(client.signal);
  lines.setPrompt('\n? ');
  const options = { json, prompt: isTyped && process.stderr.isTTY ? promptOn(lines) : null };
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
        ({ thread_id } = await askAloud(client, { ...request, question, thread_id }, options));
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
          ? askAloud(client, { ...request, question: words.join(' ') }, { json })
          : converse(client, request, json));
      }),
    );
};
