import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { afterEach, describe, expect, it } from '@jest/globals';
import { Annotation, START, StateGraph } from '@langchain/langgraph';
import { ChatSettings, noUsage } from '@shirabe/contracts';
import { startChatServer, type ChatRequest, type ChatServer, type Scripted } from '@shirabe/testing';
import type { StreamOptions } from './chat-model.ts';
import { createChatModel } from './openai.ts';

const KEY = 'sk-very-secret';
let server: ChatServer | undefined;
afterEach(() => server?.close());

async function chatWith(script: (request: ChatRequest) => Scripted, settings: Partial<ChatSettings> = {}) {
  server = await startChatServer(script);
  const chat = createChatModel(ChatSettings.parse({ model: 'small', base_url: server.url, ...settings }));
  if (!chat) throw new Error('No model');
  const caller = new AbortController();
  const call = { signal: caller.signal, usage: noUsage() };
  const stream = (options?: StreamOptions) =>
    chat.stream([{ role: 'user', content: 'Hello there' }], call, options);
  async function read(options?: StreamOptions): Promise<{ text: string; error?: unknown }> {
    let text = '';
    try {
      for await (const chunk of stream(options)) text += chunk;
      return { text };
    } catch (error) {
      return { text, error };
    }
  }
  return { stream, read, caller, usage: call.usage, requests: server.requests };
}

async function* thenSilence(text: string): AsyncIterable<string> {
  yield text;
  await new Promise(() => undefined);
}

const event = (content: string, finish_reason: string | null = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`;
const failed = (message: RegExp) =>
  expect.objectContaining({ code: 'model_failed', message: expect.stringMatching(message) });

describe('the chat model', () => {
  it('does not exist unless a model is named', () => {
    expect(createChatModel(ChatSettings.parse({ api_key: KEY }))).toBeUndefined();
  });

  it("streams the reply and counts the server's usage", async () => {
    const { read, usage, requests } = await chatWith(() => ({ chunks: ['こんにちは', '!'] }), {
      api_key: KEY,
    });
    expect(await read()).toEqual({ text: 'こんにちは!' });
    expect(usage).toEqual({ model_calls: 1, input_tokens: 3, output_tokens: 2 });
    expect(requests[0]?.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(requests[0]?.body).toMatchObject({ model: 'small', max_tokens: 700 });
    expect(requests[0]?.body).not.toHaveProperty('temperature');
  });

  it('estimates usage when the server reports none', async () => {
    const { read, usage } = await chatWith(() => ({ raw: event('Good day', 'stop') }));
    expect(await read()).toEqual({ text: 'Good day' });
    expect(usage).toEqual({ model_calls: 1, input_tokens: 8, output_tokens: 2 });
  });

  it('stays on /chat/completions whatever the model is called', async () => {
    const { read, requests } = await chatWith(() => 'Yes');
    expect(await read({ model: 'gpt-5-codex' })).toEqual({ text: 'Yes' });
    expect(requests[0]?.body.model).toBe('gpt-5-codex');
  });

  it('sends nothing from stray OPENAI variables', async () => {
    const before = process.env;
    const stray = {
      OPENAI_API_KEY: 'stray',
      OPENAI_ORGANIZATION: 'stray',
      OPENAI_CUSTOM_HEADERS: 'x-a: stray',
    };
    process.env = { ...before, ...stray };
    const { read, requests } = await chatWith(() => 'Yes');
    expect(await read().finally(() => (process.env = before))).toEqual({ text: 'Yes' });
    expect(JSON.stringify(requests)).not.toMatch(/stray|authorization/);
  });

  it("keeps unchecked text out of a graph's stream of messages", async () => {
    const { read } = await chatWith(() => 'Unchecked');
    const graph = new StateGraph(Annotation.Root({ text: Annotation<string> }))
      .addNode('generate', () => read())
      .addEdge(START, 'generate')
      .compile();
    const events = await Array.fromAsync(
      await graph.stream({ text: '' }, { streamMode: ['messages', 'updates'] }),
    );
    expect(events).toEqual([['updates', { generate: { text: 'Unchecked' } }]]);
  });
});

describe('a failing chat model', () => {
  it.each<[string, Scripted, number, RegExp]>([
    ['a bare 429', { status: 429 }, 3, /429.*rate limit/],
    ['a 429 with Retry-After', { status: 429, headers: { 'retry-after': '0.01' } }, 3, /429/],
    ["a proxy's 502 page", { status: 502, body: '<html>Bad gateway</html>' }, 3, /answered 502\. /],
    ['a refused key', { status: 401, body: { error: { message: `Bad key ${KEY}` } } }, 1, /OPENAI_API_KEY/],
    [
      'an unknown model',
      { status: 404, body: { error: { message: `No model for ${KEY}` } } },
      1,
      /No model for/,
    ],
    [
      'a web page',
      { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>' },
      1,
      /OPENAI_BASE_URL/,
    ],
    ['broken JSON', { raw: 'data: {"choices": [\n\n' }, 3, /no readable reply/],
    ['an error event', { raw: `data: {"error":{"message":"Overloaded ${KEY}"}}\n\n` }, 3, /Overloaded/],
  ])('names %s, and never the key', async (_, reply, calls, message) => {
    const { read, usage, requests } = await chatWith(() => reply, { api_key: KEY });
    const { error } = await read();
    expect(error).toEqual(failed(message));
    expect(inspect(error)).not.toContain(KEY);
    expect([requests.length, usage.model_calls]).toEqual([calls, calls]);
  });

  it.each<[string, Scripted, RegExp]>([
    ['breaks', { chunks: ['Half a'], finish: 'drop' }, /no readable reply/],
    ['ends unfinished', { raw: event('Half a') }, /no complete reply/],
    ['is cut at the limit', { chunks: ['Half a'], finish: 'length' }, /max_output_tokens/],
    ['is filtered', { raw: event('Half a', 'content_filter') }, /content_filter/],
    ['falls silent', { chunks: thenSilence('Half a') }, /timeout_seconds/],
  ])('fails after its text, with no retry, when the reply %s', async (_, reply, message) => {
    const { read, requests } = await chatWith(() => reply, { timeout_seconds: 2 });
    expect(await read()).toEqual({ text: 'Half a', error: failed(message) });
    expect(requests).toHaveLength(1);
  });

  it('hangs up on a server that never answers, and does not ask again', async () => {
    const { read, requests, usage } = await chatWith(() => ({ hang: true }), { timeout_seconds: 0.3 });
    expect((await read()).error).toEqual(failed(/silent for 0.3 seconds/));
    await requests[0]?.closed;
    expect(usage.model_calls).toBe(1);
  });

  it('names a refused connection', async () => {
    const { read } = await chatWith(() => '');
    await server?.close();
    expect((await read()).error).toEqual(failed(/ECONNREFUSED.*is running/));
  });

  it('gets past a passing 429', async () => {
    let asked = 0;
    const { read } = await chatWith(() => (asked++ === 0 ? { status: 429 } : 'Fine'));
    expect(await read()).toEqual({ text: 'Fine' });
  });

  it('stops sending a response format that the server refuses', async () => {
    const { read, requests } = await chatWith(({ schemaName }) => (schemaName ? { status: 400 } : '{}'));
    const options = { jsonSchema: { name: 'route', schema: { type: 'object' } } };
    expect([await read(options), await read(options)]).toEqual([{ text: '{}' }, { text: '{}' }]);
    expect(requests.map(({ schemaName }) => schemaName)).toEqual(['route', undefined, undefined]);
  });
});

describe('cancelling a chat call', () => {
  it.each<[string, Scripted]>([
    ['before the first token', { hang: true }],
    ['in the middle of the reply', { chunks: thenSilence('Half a') }],
    ['between retries', { status: 429, headers: { 'retry-after': '60' } }],
  ])('closes the request and throws the reason, %s', async (_, reply) => {
    const { read, caller, requests } = await chatWith(() => reply);
    const reading = read();
    while (requests.length === 0) await sleep(50);
    caller.abort(new Error('deadline'));
    expect((await reading).error).toBe(caller.signal.reason);
    await requests[0]?.closed;
    expect(requests).toHaveLength(1);
  });

  it('closes the request when the reader leaves, and still counts what was used', async () => {
    const { stream, requests, usage } = await chatWith(() => ({ chunks: thenSilence('Enough') }));
    for await (const text of stream()) if (text) break;
    await requests[0]?.closed;
    expect(usage).toEqual({ model_calls: 1, input_tokens: 8, output_tokens: 2 });
  });
});
