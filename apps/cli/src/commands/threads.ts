import {
  Checkpoint,
  pageOf,
  Thread,
  ThreadHistory,
  ThreadSummary,
  type CheckpointSummary,
  type ForkValues,
} from '@shirabe/contracts';
import type { Command } from 'commander';
import type { z } from 'zod';
import { path, withClient } from '../client/client.ts';
import { jsonValue } from '../client/json-value.ts';
import { visibleJson } from '../output/pending.ts';
import { showRun } from '../output/run.ts';
import { indented, inert, oneLine, print, printJson, styled, tell } from '../output/terminal.ts';
import { JSON_OPTION, names, wholeNumber, type Register } from './command.ts';

interface PageOptions {
  limit?: number;
  cursor?: string;
  json?: boolean;
}

function printSummary({ thread_id, updated_at, status, title }: ThreadSummary): void {
  print(`${inert(thread_id)}  ${updated_at}  ${status.padEnd(11)}  ${oneLine(title, 60)}`);
}

function printThread({ messages, forked_from, status, last_run_id }: Thread): void {
  if (forked_from) print(styled('dim', `Forked from thread ${inert(forked_from.thread_id)}\n`));
  for (const { role, content } of messages)
    print(
      role === 'user'
        ? indented('? ', styled('bold', inert(content)))
        : `${indented('  ', inert(content))}\n`,
    );
  if (status === 'interrupted') tell(`It waits for your approval: shirabe resume ${last_run_id}`);
}

function printCheckpoint({ checkpoint_id, node, next }: CheckpointSummary): void {
  print(`  ${checkpoint_id}  ${node} → ${next.join(', ') || 'end'}`);
}

function printHistory({ checkpoints }: ThreadHistory): void {
  if (checkpoints.length === 0) tell('Its checkpoints were pruned or erased.');
  for (const [runId, ofRun] of Map.groupBy(checkpoints, ({ run_id }) => run_id)) {
    print(styled('bold', `Run ${runId}`) + styled('dim', `  ${ofRun[0]?.created_at ?? ''}`));
    ofRun.forEach(printCheckpoint);
  }
}

export const threads: Register = (program, { settings, signal }) => {
  const group = program.command('threads').description('list, read, fork and delete your conversations');

  function read<Reply>(reply: z.ZodType<Reply>, route: string): Promise<Reply> {
    return withClient(settings(), signal, (client) => {
      client.needsModel = false;
      return client.json(reply, 'GET', route);
    });
  }

  function paged<Reply extends { next_cursor: string | null }>(
    command: Command,
    reply: z.ZodType<Reply>,
    routeOf: (thread: string) => string,
    show: (page: Reply) => void,
  ): void {
    command
      .option('--limit <n>', 'at most this many', wholeNumber)
      .option('--cursor <cursor>', 'go on from an earlier page')
      .option(...JSON_OPTION)
      .action(async () => {
        const { limit, cursor = '', json } = command.opts<PageOptions>();
        const query = new URLSearchParams({ cursor, ...(limit !== undefined && { limit: String(limit) }) });
        const page = await read(reply, `${routeOf(command.args[0] ?? '')}?${query.toString()}`);
        (json ? printJson : show)(page);
        if (!json && page.next_cursor) tell(`For older ones, add --cursor ${page.next_cursor}`);
      });
  }

  paged(
    group.command('list', { isDefault: true }).description('list them, the most recently used first'),
    pageOf(ThreadSummary),
    () => '/v1/threads',
    ({ items }) => {
      items.forEach(printSummary);
    },
  );
  paged(
    group.command('show <thread>').description("print a thread's messages"),
    Thread,
    (id) => path`/v1/threads/${id}`,
    printThread,
  );
  paged(
    group.command('history <thread>').description("list a thread's checkpoints, newest first"),
    ThreadHistory,
    (id) => path`/v1/threads/${id}/history`,
    printHistory,
  );

  group
    .command('inspect <thread> <checkpoint>')
    .description('print the state at a checkpoint')
    .option(...JSON_OPTION)
    .action(async (id: string, checkpointId: string, { json }: { json?: boolean }) => {
      const checkpoint = await read(Checkpoint, path`/v1/threads/${id}/history/${checkpointId}`);
      if (json) printJson(checkpoint);
      else printCheckpoint(checkpoint);
      for (const [name, value] of json ? [] : Object.entries(checkpoint.values))
        print(indented('  ', `${styled('bold', name)}: ${visibleJson(value)}`));
    });

  group
    .command('fork <thread> <checkpoint>')
    .description('run on from a checkpoint, on a new thread')
    .option('--question <text>', 'ask this instead')
    .option('--query <text>', 'search for this instead')
    .option('-c, --collections <names>', 'look in these collections instead', names)
    .option('--input <json>', "an agent's whole input", jsonValue)
    .option(...JSON_OPTION)
    .action((id: string, checkpoint_id: string, { json, ...values }: ForkValues & { json?: boolean }) =>
      withClient(settings(), signal, async (client) => {
        const run = await client.begin(path`/v1/threads/${id}/fork`, {
          checkpoint_id,
          values,
        });
        if (!json) tell(`Forked to thread ${run.thread_id}`);
        await showRun(client, run, { json });
      }),
    );

  group
    .command('delete <thread...>')
    .description('delete threads with their runs')
    .option(...JSON_OPTION)
    .action((ids: string[], { json }: { json?: boolean }) =>
      withClient(settings(), signal, async (client) => {
        client.needsModel = false;
        for (const id of ids) {
          await client.send('DELETE', path`/v1/threads/${id}`);
          if (!json) print(`Deleted ${inert(id)}.`);
        }
        if (json) printJson({ deleted: ids });
      }),
    );
};
