import {
  hasCode,
  messageOf,
  type Pending,
  type ResumeRequest,
  type Run,
  type RunEvent,
} from '@shirabe/contracts';
import { showPending, visibleJson } from '../output/pending.ts';
import { tell } from '../output/terminal.ts';
import { path, type Client } from './client.ts';
import { terminalPrompt, type Prompt } from './prompt.ts';

export interface Watching {
  onEvent?: (event: RunEvent) => void;
  /** By default, the terminal if there is one. With null or with none, a run that needs approval is left waiting. */
  prompt?: Prompt | null;
}

export async function decide(client: Client, runId: string, request: ResumeRequest): Promise<void> {
  await client.send('POST', path`/v1/runs/${runId}/resume`, { ...request, background: true });
}

/** Asks until there is a decision that the gateway takes. False if it is left for later. */
async function askOwner(client: Client, runId: string, pending: Pending, prompt: Prompt): Promise<boolean> {
  const pending_id = pending.id;
  let draft = visibleJson(pending.input);
  tell(`\n${showPending(pending)}\n`);
  for (;;) {
    const word =
      (await prompt('[a]pprove, [e]dit, [r]eject, or decide [l]ater? '))?.trim().toLowerCase() ?? 'l';
    client.signal.throwIfAborted();
    const choice = (['approve', 'edit', 'reject', 'later'] as const).find(
      (one) => word === one || word === one[0],
    );
    if (choice === 'later') return false;
    if (choice === undefined) continue;
    try {
      let input: unknown;
      if (choice === 'edit') {
        const edited = await prompt('Send instead: ', draft);
        if (edited === undefined) return false;
        input = JSON.parse((draft = edited));
      }
      await decide(client, runId, { pending_id, decision: choice, input });
      return true;
    } catch (error) {
      if (!(error instanceof SyntaxError || hasCode(error, 'invalid_request'))) throw error;
      tell(`Nothing was sent. ${messageOf(error)}`);
    }
  }
}

/** Follows a run from its first event, and puts each action that it waits on to the person at the terminal. */
export async function seeThrough(
  client: Client,
  runId: string,
  { onEvent, prompt = terminalPrompt(client.signal) }: Watching = {},
): Promise<Run> {
  for (let after = 0; ;) {
    const run = await client.follow(runId, after, (event) => {
      after = event.id;
      onEvent?.(event);
    });
    if (!run.pending || !prompt || !(await askOwner(client, runId, run.pending, prompt))) return run;
  }
}

/** Says why a run has no result, if it has none. One that failed or was cancelled fails the command. */
export function reportEnd({ run_id, status, pending, error }: Run): void {
  if (pending) {
    tell(
      `${showPending(pending)}\n\nThe run is waiting. To decide, add --approve, --reject or --edit JSON to:`,
    );
    tell(`  shirabe resume ${run_id} --pending ${pending.id}`);
  }
  if (status !== 'failed' && status !== 'cancelled') return;
  tell(error?.detail ?? 'The run was cancelled.');
  process.exitCode = 1;
}
