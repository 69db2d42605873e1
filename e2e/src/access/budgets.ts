import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import type { Api } from '../harness/api.ts';
import { QUESTION as question } from '../suite/corpus.ts';
import { withKey } from './callers.ts';
import { send, type Request } from './requests.ts';

const spending: Request[] = [
  { route: 'POST /v1/ask', body: { question, background: true } },
  { route: 'POST /v1/agents/{name}/runs', names: ['answer'], body: { input: question } },
  { route: 'POST /v1/explain', body: { question, expect: 'billing' } },
  {
    route: 'POST /v1/grade',
    body: {
      // Only the chat model can judge a translation.
      answer: '失敗した請求は5回再試行されます。',
      sources: ['A failed charge is retried 5 times.'],
    },
  },
  {
    route: 'POST /v1/chat/completions',
    body: { model: 'shirabe', messages: [{ role: 'user', content: question }] },
  },
  {
    route: 'POST /mcp',
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'ask', arguments: { question } } },
  },
];

/** The subject "thrifty" has a budget of one token. `held` runs a test while the chat model stalls in its reply. */
export function budgets(api: Api, held: (test: () => Promise<void>) => Promise<void>) {
  const spent = (caller, amount = expect.not.closeTo(0, 0)) =>
    eventually(async () => expect((await caller.get('/v1/me')).tokens_today).toEqual(amount));

  test('tokens count against the caller, whichever way they were spent', async () => {
    await Promise.all(
      spending.map(async (request) => {
        const caller = await withKey(api, 'reader');
        expect(await send(caller, request)).toMatch(/^20/);
        await spent(caller);
      }),
    );
  });

  test('a run and its fork count as their usage says, and go on counting once their threads are deleted', async () => {
    const caller = await withKey(api, 'reader');
    const run = await caller.ask(question);
    const { checkpoint_id } = (await caller.get(`/v1/threads/${run.thread_id}/history`)).checkpoints.at(-1);
    const fork = await caller.expect(200, 'POST', `/v1/threads/${run.thread_id}/fork`, { checkpoint_id });
    const tokens = [run, fork].map(({ usage }) => usage.input_tokens + usage.output_tokens);
    expect(tokens).not.toContain(0);
    for (const { thread_id } of [run, fork]) await caller.expect(204, 'DELETE', `/v1/threads/${thread_id}`);
    await spent(caller, tokens[0] + tokens[1]);
  });

  test('a run that is cancelled in the middle of a reply counts too', () =>
    held(async () => {
      const caller = await withKey(api, 'reader');
      const path = (await caller.fetch('POST', '/v1/ask', { question, background: true })).headers.get(
        'location',
      );
      await eventually(async () => expect((await caller.get(path)).answer).not.toBe(''));
      await caller.expect(200, 'POST', `${path}/cancel`);
      await spent(caller);
    }));

  test('a spent budget refuses all that could call the model, says until when, and leaves search', async () => {
    const caller = await withKey(api, 'reader', { subject: 'thrifty' });
    const { run_id, thread_id } = await caller.ask(question);
    await spent(caller);
    for (const request of [
      ...spending,
      { route: 'POST /v1/threads/{id}/fork', names: [thread_id], body: { checkpoint_id: 'a' } },
      { route: 'POST /v1/runs/{id}/resume', names: [run_id], body: { pending_id: 'a', decision: 'approve' } },
    ])
      expect(await send(caller, request)).toContain('budget_exceeded');
    const { status, headers } = await caller.fetch('POST', '/v1/ask', { question, stream: true });
    expect([status, Number(headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect(await caller.found(question)).toContain('billing');
  });
}
