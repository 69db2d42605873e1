import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { eventually, scratchFolder, startChatServer } from '@shirabe/testing';
import { startWebServices } from '@shirabe/testing/web-services';
import type { Scene } from './agents/scene.ts';
import { bySignature } from './agents/script.ts';
import { documentPath } from './harness/api.ts';
import { Deployment } from './harness/deployment.ts';
import { paused } from './harness/scripted-model.ts';
import { approvals } from './threads/approvals.ts';
import { checkpointAfter, fork } from './threads/conversations.ts';
import { inDatabase, tablesHolding } from './threads/tables.ts';

// One process on what the second release stored, with stand-ins for the chat model and a webhook's receiver.

const MAX_INPUT_TOKENS = 1500;
const deployment = new Deployment('one process', scratchFolder());
const { api, home } = deployment;
let script;
const scene = { deployment, script: (replies) => void (script = bySignature(replies)) } as Scene;

beforeAll(async () => {
  scene.web = await startWebServices();
  scene.chat = await startChatServer((request) => script(request));
  const stored = readFileSync(new URL('../stored/003-sync-and-retry.db.gz', import.meta.url));
  writeFileSync(join(home, 'shirabe.db'), gunzipSync(stored));
  const hook = { description: 'Tells the team.', url: `${scene.web.url}/hook` };
  await deployment.start({
    env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: scene.chat.url },
    config: {
      embedding: { model: 'none' },
      chat: { max_input_tokens: MAX_INPUT_TOKENS },
      retention: { checkpoint_days: null },
      tools: { webhooks: { ticket: hook, pager: { ...hook, approved: true } } },
      agents: {
        clerk: { description: 'Files.', instructions: 'File.', tools: ['search', 'ticket', 'pager'] },
      },
    },
  });
});
beforeEach(() => {
  scene.script({});
  scene.web.requests.length = scene.chat.requests.length = 0;
});
afterAll(() => Promise.all([deployment.close(), scene.web.close(), scene.chat.close()]));

test("the last release's threads can be listed, inspected and forked from the command line", async () => {
  const [old] = (await api.get('/v1/runs?thread_id=kiln')).items.slice(-1);
  const at = await checkpointAfter(api, old, 'retrieve');
  const output = async (...args) => (await deployment.command('threads', ...args)).stdout;
  const [listed, shown, history, state, forked] = await Promise.all([
    output(),
    output('show', 'kiln'),
    output('history', 'kiln'),
    output('inspect', 'kiln', at),
    output('fork', 'kiln', at, '--question', 'How many hours does the kiln cool?'),
  ]);
  expect(listed).toMatch(/^kiln .*/m);
  expect(shown).toContain(`? ${old.question}\n  ${old.answer}`);
  expect(history).toContain(`${at}  retrieve → assess`);
  expect(state).toContain(`question: "${old.question}"`);
  expect(forked).toContain('18 hours');

  expect((await fork(api, old, '__start__')).status).toBe(old.status);
  expect((await fork(api, old, 'retrieve', undefined, 409)).detail).toContain('earlier release');
  await output('delete', 'kiln');
  await api.expect(404, 'GET', '/v1/threads/kiln');
});

approvals(scene);

test('a passage that a run stores after its purge is erased too', async () => {
  await api.add('research', [{ id: 'gate', text: 'The gate password is potoroo.' }]);
  // The part with no answer is rephrased, between finding the passage and quoting it.
  const { reply, release } = paused('', '{"queries":[]}');
  script = ({ schemaName }) => (schemaName === 'rewriter' ? reply : { status: 404 });
  const question = 'What is the gate password, and who painted the harbour bridge?';
  const { run_id } = await api.expect(202, 'POST', '/v1/ask', { question, background: true });
  await eventually(() =>
    expect(scene.chat.requests.map(({ schemaName }) => schemaName)).toContain('rewriter'),
  );
  await api.expect(204, 'DELETE', documentPath('research', 'gate'));
  const behind = 'select (select max(sequence) from deletions) - max(sequence) from deletion_cursors';
  await eventually(() => expect(inDatabase(home, (db) => db.prepare(behind).pluck().get())).toBe(0));
  release();

  expect((await api.ended(run_id)).degraded).toMatchObject([{ code: 'withdrawn' }]);
  await eventually(() => expect(tablesHolding(home, 'potoroo')).toEqual([]));
});

test('200 turns that each rest on the last take space in proportion, and fit the token budget', async () => {
  const name = (turn: number) => `valve V${1000 + turn}`;
  const valves = Array.from({ length: 200 }, (_, turn) => ({
    id: `v${turn}`,
    text: `The ${name(turn)} is green.`,
  }));
  await api.collection('valves');
  await api.add('valves', valves);
  const tables = ['runs', 'run_events', 'run_sources', 'run_heirs', 'checkpoints'];
  const space = () => {
    const rows = inDatabase(home, (db) =>
      tables.map((table) => db.prepare(`select * from ${table}`).raw().all()),
    );
    const bytes = rows.flat(2).reduce((sum, value) => sum + String(value).length, 0);
    return [...rows.map(({ length }) => length), bytes];
  };
  const marks = [space()];
  for (const [turn, { text }] of valves.entries()) {
    scene.script({
      contextualizer: [{ question: `What is the ${name(turn)}?` }],
      text: [text.replace('.', ' [1].')],
    });
    const question =
      turn === 0
        ? `What is the ${name(0)}?`
        : `And the next? ${turn % 100 === 50 ? '長文'.repeat(3900) : ''}`;
    expect((await api.ask(question, { thread_id: 'long', collections: ['valves'] })).answer).toContain(
      name(turn),
    );
    if (turn % 100 === 99) marks.push(space());
  }
  const [start, half, end] = marks;
  for (const at of start.keys()) expect((end[at] - half[at]) / (half[at] - start[at])).toBeLessThan(1.1);
  // A token of ordinary text is about four bytes.
  for (const { prompt } of scene.chat.requests)
    expect(Buffer.byteLength(prompt) / 4).toBeLessThan(MAX_INPUT_TOKENS);

  const { messages } = await api.get('/v1/threads/long');
  expect(messages).toHaveLength(400);
  await api.expect(204, 'DELETE', documentPath('valves', 'v0'));
  expect((await api.get(`/v1/runs/${messages.at(-1).run_id}`)).answer).toBe('');
  await eventually(async () => expect((await api.get('/v1/threads/long/history')).checkpoints).toEqual([]));
});
