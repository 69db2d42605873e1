import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { startChatServer, type ChatRequest, type ChatServer, type Scripted } from '@shirabe/testing';
import OpenAI from 'openai';
import { ADMIN_KEY } from '../harness/api.ts';
import { deploy, type Mode } from '../harness/deployment.ts';
import { addCorpus, RETRIES } from '../suite/corpus.ts';

export const SALARY = 'The salary band for a staff engineer is 140 to 180 thousand.';

/** A deployment with the corpus, a collection for the group hr alone, and a scripted chat model. All else is real. */
export function clientScene(mode: Mode, more: () => { config?: object; env?: object } = () => ({})) {
  let server: ChatServer;
  const model = { script: (_: ChatRequest): Scripted => RETRIES, requests: () => server.requests };
  beforeAll(async () => {
    server = await startChatServer((request) => model.script(request));
  });
  afterAll(() => server.close());
  beforeEach(() => {
    model.script = () => RETRIES;
    server.requests.length = 0;
  });

  const deployment = deploy(mode, () => {
    const { config, env } = more();
    return {
      config: { chat: { timeout_seconds: 600 }, ...config },
      env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: server.url, ...env },
    };
  });
  const { api } = deployment;
  beforeAll(async () => {
    await api.collection('people', { groups: ['hr'] });
    await Promise.all([addCorpus(api), api.add('people', [{ id: 'bands', text: SALARY }])]);
  });
  return { deployment, api, model };
}

export type Scene = ReturnType<typeof clientScene>;

export function openAi(url: string, apiKey = ADMIN_KEY) {
  return new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 });
}

/** The official client, by default as it was before the protocol's revision of 2026. */
export function mcpClient(mode: 'legacy' | 'auto' = 'legacy') {
  return new Client({ name: 'tests', version: '1' }, { versionNegotiation: { mode } });
}

export async function mcpOverHttp(url: string, key = ADMIN_KEY, mode?: 'legacy' | 'auto') {
  const client = mcpClient(mode);
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
  return client;
}
