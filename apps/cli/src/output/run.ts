import type { Run } from '@shirabe/contracts';
import type { Client } from '../client/client.ts';
import { reportEnd, seeThrough, type Watching } from '../client/runs.ts';
import { printResult } from '../run/result.ts';
import { afterAnswer } from './answer.ts';
import { indented, inert, oneLine, print, printJson, styled } from './terminal.ts';

const CLEAR_LINE = '\r\x1b[K';

/** Prints each sentence as it passes. Until the first, a terminal shows the step that the run is at. */
async function printAloud(client: Client, runId: string, prompt: Watching['prompt']): Promise<Run> {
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

  const run = await seeThrough(client, runId, {
    prompt,
    onEvent({ event, data }) {
      if (event === 'step' && data.node === 'rewrite') rewrites.push(data.detail);
      if (answer === '') status(event === 'step' ? oneLine(data.detail, 38) : '');
      if (event !== 'text') return;
      answer += data.text;
      show(false);
    },
  });
  if (answer !== '') show(true);
  if (!run.pending) process.stdout.write(afterAnswer(run, rewrites));
  return run;
}

/** An agent's result is more than its text, so it is printed whole at the end. */
async function printAgent(client: Client, runId: string, prompt: Watching['prompt']): Promise<Run> {
  const run = await seeThrough(client, runId, { prompt });
  if (!run.pending) printResult(run);
  return run;
}

/** Shows a run that has started, to its end or to an approval that is left for later. JSON is never asked about. */
export async function showRun(
  client: Client,
  { run_id, agent }: Run,
  { json, prompt }: Pick<Watching, 'prompt'> & { json?: boolean } = {},
): Promise<Run> {
  const show = agent === 'answer' ? printAloud : printAgent;
  const run = await (json ? seeThrough(client, run_id, { prompt: null }) : show(client, run_id, prompt));
  if (json) printJson(run);
  reportEnd(run);
  return run;
}
