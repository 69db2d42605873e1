import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { describeWith, natsServer, startChatServer } from '@shirabe/testing';
import { mcpProgram } from '@shirabe/testing/mcp-server';
import { startWebServices, TAVILY_KEY } from '@shirabe/testing/web-services';
import { parse } from 'yaml';
import { commands } from './agents/commands.ts';
import { ABOUT_THE_WEB, FROM_THE_WEB, lastResort } from './agents/last-resort.ts';
import { GARDEN, type Scene } from './agents/scene.ts';
import { bySignature } from './agents/script.ts';
import { specialists } from './agents/specialists.ts';
import { supervision } from './agents/supervision.ts';
import { deploy } from './harness/deployment.ts';
import { addCorpus } from './suite/corpus.ts';

const tourist = parse(readFileSync(new URL('../../examples/tourist/config.yaml', import.meta.url), 'utf8'));

const clerk = {
  description: 'Files tickets and books rooms.',
  instructions: 'Deal with the problem.',
  input: { problem: 'What is wrong.', count: { type: 'integer', optional: true } },
  output: { priority: { choices: ['low', 'high'] }, summary: 'What was done.' },
  tools: ['ticket', 'rooms.book', 'gone'],
  model: 'small',
  reasoning: true,
};
const ticket = {
  description: 'Files a ticket.',
  url: { env: 'TICKET_URL' },
  input: { title: 'One line.', urgent: { type: 'boolean', optional: true } },
};
const mcp = { rooms: { ...mcpProgram, approved: ['book'] }, gone: { command: 'no-such-program' } };

let script = bySignature({});
const scene = { script: (replies, tokens) => void (script = bySignature(replies, tokens)) } as Scene;

beforeAll(async () => {
  scene.web = await startWebServices();
  scene.chat = await startChatServer((request) => script(request));
});
beforeEach(() => {
  scene.script({});
  scene.chat.requests.length = 0;
  Object.assign(scene.web, { requests: [], pages: [GARDEN], instead: undefined });
});
afterAll(() => Promise.all([scene.web.close(), scene.chat.close()]));

describe('with a chat model', () => {
  scene.deployment = deploy('one process', () => ({
    config: {
      agents: { ...tourist.agents, clerk },
      tools: { ...tourist.tools, webhooks: { ticket }, mcp },
      agent_limits: { ...tourist.agent_limits, max_tokens: 30_000 },
    },
    env: {
      SHIRABE_MODEL: 'scripted',
      OPENAI_BASE_URL: scene.chat.url,
      SEARXNG_URL: `${scene.web.url}/searxng`,
      TICKET_URL: `${scene.web.url}/hook/private-path`,
    },
  }));
  beforeAll(() => addCorpus(scene.deployment.api));

  specialists(scene);
  supervision(scene);
  lastResort(scene);
  commands(scene);
});

describeWith(natsServer, 'over NATS, with no chat model', () => {
  const deployment = deploy('over NATS', () => ({
    config: {
      embedding: { model: 'none' },
      tools: {
        web_search: {
          provider: 'tavily',
          url: `${scene.web.url}/tavily`,
          api_key: TAVILY_KEY,
          approved: true,
        },
      },
    },
  }));
  const { api } = deployment;
  beforeAll(() => addCorpus(api));

  test.each(['report', 'split', 'supervisor'])('%s says that it needs one', async (agent) => {
    const problem = await api.expect(422, 'POST', `/v1/agents/${agent}/runs`, { input: 'Retries' });
    expect(problem).toMatchObject({
      code: 'needs_chat_model',
      detail: expect.stringContaining('SHIRABE_MODEL'),
    });
  });

  test('a question is answered with quotes from the web, but not while documents are out of reach', async () => {
    expect(await api.ask(ABOUT_THE_WEB)).toMatchObject({
      answer: FROM_THE_WEB,
      citations: [{ kind: 'web' }],
    });
    await deployment.stop('dev-rag');
    expect((await api.ask(ABOUT_THE_WEB)).answer).toContain('I could not reach development');
    expect(scene.web.requests).toHaveLength(1);
  });
});
