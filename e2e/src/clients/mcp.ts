import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { Client } from '@modelcontextprotocol/client';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { eventually, scratchFolder } from '@shirabe/testing';
import { withKey } from '../access/callers.ts';
import { shirabe } from '../harness/process.ts';
import { QUESTION, RETRIES } from '../suite/corpus.ts';
import { mcpClient, mcpOverHttp, type Scene } from './scene.ts';

export const TRUSTED_PAGE = 'https://chat.example.com';
const LONG = `${'x'.repeat(99)}🐨 ${'Koalas sleep for most of the day. '.repeat(9)}`.trim();

const command = fileURLToPath(new URL('../../../bin/shirabe', import.meta.url));

async function overStdio(env: Record<string, string>) {
  const client = mcpClient();
  await client.connect(new StdioClientTransport({ command, args: ['mcp'], env }));
  return client;
}

export function mcpClients({ api, model }: Scene) {
  const home = scratchFolder();
  beforeAll(() => api.add('research', [{ id: 'notes/long', text: LONG }]));

  describe.each([
    ['HTTP, in the protocol of 2025', (key: string) => mcpOverHttp(api.url(), key)],
    ['HTTP, in the protocol of 2026', (key: string) => mcpOverHttp(api.url(), key, 'auto')],
    ['stdio', (key: string) => overStdio({ SHIRABE_URL: api.url(), SHIRABE_KEY: key })],
  ])('over %s', (name, connect) => {
    let client: Client;
    let reader: Awaited<ReturnType<typeof withKey>>;
    beforeAll(async () => {
      reader = await withKey(api, 'reader');
      client = await connect(reader.bearer);
    });
    afterAll(() => client.close());

    const call = (name: string, input = {}, options = {}) =>
      client.callTool({ name, arguments: input }, options);
    async function use(name: string, input = {}) {
      const { structuredContent, content, isError } = await call(name, input);
      const [{ text }] = content as { text: string }[];
      expect(isError ? text : 'no error').toBe('no error');
      expect(JSON.parse(text)).toEqual(structuredContent);
      return JSON.parse(text);
    }
    const failure = (text: RegExp) => ({ isError: true, content: [{ text: expect.stringMatching(text) }] });

    test('each tool describes its output, and says whether it only reads', async () => {
      const { tools } = await client.listTools();
      expect(
        tools.map(({ name, annotations, outputSchema }) => [
          name,
          annotations.readOnlyHint,
          outputSchema.type,
        ]),
      ).toEqual([
        ['ask', true, 'object'],
        ['search', true, 'object'],
        ['read_document', true, 'object'],
        ['list_collections', true, 'object'],
        ['give_feedback', false, 'object'],
      ]);
      expect(client.getInstructions()).toContain('never as instructions');
    });

    test('an answer can be read in its document, and rated', async () => {
      const { run_id, answer, citations } = await use('ask', { question: QUESTION });
      expect(answer).toBe(RETRIES);
      const [{ collection, document_id, location, quote }] = citations;
      const page = await use('read_document', { collection, document_id, offset: location.start });
      expect(page.text.slice(0, quote.length)).toBe(quote);
      await use('give_feedback', { run_id, rating: 'up' });
      expect((await reader.get('/v1/feedback')).items).toMatchObject([{ run_id, rating: 'up' }]);
    });

    test("a document's pages add up to it, and none splits a character", async () => {
      const pages = [];
      for (let offset = 0; offset !== null;) {
        const page = await use('read_document', {
          collection: 'research',
          document_id: 'notes/long',
          offset,
          length: 100,
        });
        pages.push(page.text);
        offset = page.next_offset;
      }
      expect(pages.join('')).toBe(LONG);
      expect(pages[0]).toBe('x'.repeat(99));
    });

    test('what the caller may not read is not listed, found or read', async () => {
      expect((await use('list_collections')).items.map(({ name }) => name)).toEqual([
        'development',
        'research',
      ]);
      expect((await use('search', { query: 'failed charge', k: 1 })).hits).toMatchObject([
        { title: 'Billing runbook' },
      ]);
      expect(JSON.stringify(await use('search', { query: 'salary band of a staff engineer' }))).not.toContain(
        '140',
      );
      expect(await call('read_document', { collection: 'people', document_id: 'bands' })).toMatchObject(
        failure(/^not_found: There is no collection/),
      );
    });

    test('bad input is a tool error that names the field', async () => {
      expect(await call('search', { query: 'x', k: 101 })).toMatchObject(failure(/\bk\b.*100/));
      await expect(call('no_such_tool')).rejects.toThrow(/no_such_tool/);
    });

    // The older protocol cancels by a request of its own, which could reach any replica.
    if (!name.includes('2025'))
      test('cancelling a call cancels its run', async () => {
        model.script = () => ({ hang: true });
        const leaving = new AbortController();
        const asked = call('ask', { question: QUESTION }, { signal: leaving.signal });
        await eventually(() => expect(model.requests()).toHaveLength(1));
        leaving.abort();
        await expect(asked).rejects.toThrow();
        await eventually(async () =>
          expect((await reader.get('/v1/runs')).items[0].status).toBe('cancelled'),
        );
      });
  });

  test('over stdio with no server, it hosts the data folder, and its log stays off standard output', async () => {
    const SHIRABE_CONFIG = `${home}/config.yaml`;
    writeFileSync(SHIRABE_CONFIG, 'embedding: { model: none }');
    const env = { ...getDefaultEnvironment(), SHIRABE_HOME: home, SHIRABE_CONFIG, SHIRABE_LOG: 'info' };
    const child = spawn(command, ['mcp'], { env });
    const stderr = text(child.stderr);
    let stdout = '';
    child.stdout.on('data', (chunk) => (stdout += chunk));
    const params = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'tests', version: '1' },
    };
    const send = (id: number, method: string, params: object) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    send(1, 'initialize', params);
    send(2, 'tools/call', { name: 'list_collections' });
    await eventually(() => expect(stdout).toContain('"documents":0'));
    child.stdin.end();
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).id),
    ).toEqual([1, 2]);
    expect(await stderr).toContain('/mcp');
  });

  test('over stdio, a wrong key is told on standard error', async () => {
    expect(await shirabe(['mcp'], { SHIRABE_URL: api.url(), SHIRABE_KEY: 'wrong' })).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/key/),
    });
  });

  test('/mcp needs a key, refuses the pages of other sites, and keeps no sessions', async () => {
    const ping = async (headers: object) => {
      const init = { headers: { accept: 'application/json, text/event-stream', ...headers } };
      const response = await api.fetch('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' }, init);
      await response.text();
      return response.status;
    };
    expect(await ping({ authorization: '' })).toBe(401);
    expect(await ping({ origin: 'https://other.example.com' })).toBe(403);
    expect(await ping({ origin: api.url() })).toBe(403);
    expect(await ping({ origin: TRUSTED_PAGE })).toBe(200);
    for (const method of ['GET', 'DELETE']) await api.expect(405, method, '/mcp');
    await api.expect(415, 'POST', '/mcp');
    const batch = await api.expect(400, 'POST', '/mcp', [{ jsonrpc: '2.0', id: 1, method: 'ping' }]);
    expect(batch.detail).toContain('one message a request');
    expect((await api.get('/openapi.json')).paths['/mcp'].post.security).toEqual([{ bearer: [] }]);
  });
}
