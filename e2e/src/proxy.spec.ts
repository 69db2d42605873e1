import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { describeWith, eventually, natsServer, postgresServer, startPostgres } from '@shirabe/testing';
import { nginxProgram, startNginx } from '@shirabe/testing/nginx';
import { startWebServices } from '@shirabe/testing/web-services';
import { feedback } from './clients/feedback.ts';
import { clientScene, mcpOverHttp, openAi } from './clients/scene.ts';
import { ADMIN_KEY, Api, serverSentEvents } from './harness/api.ts';
import { shirabe } from './harness/process.ts';
import { paused } from './harness/scripted-model.ts';
import { QUESTION, RETRIES } from './suite/corpus.ts';

const READ_TIMEOUT_SECONDS = 5;
const ANSWER = `${RETRIES} The wait doubles after each attempt [2].`;
const halfAnswer = () => paused(`${RETRIES} The wait doubles`, ' after each attempt [1].');

function behindNginx() {
  let postgres, web, nginx, SHIRABE_DATABASE_URL;
  beforeAll(async () => {
    [postgres, web] = await Promise.all([startPostgres(), startWebServices()]);
    SHIRABE_DATABASE_URL = await postgres.createDatabase();
  });
  const scene = clientScene('over NATS', () => ({
    env: { SHIRABE_DATABASE_URL },
    config: { tools: { web_search: { provider: 'searxng', url: `${web.url}/searxng` } } },
  }));
  const { deployment, model } = scene;
  const proxy = new Api(() => nginx.url);
  beforeAll(async () => {
    await deployment.resume('gateway#2');
    nginx = await startNginx(
      ['gateway#2', 'gateway'].map((name) => deployment.urlOf(name)),
      READ_TIMEOUT_SECONDS,
    );
  });
  afterAll(() => Promise.all([nginx.stop(), postgres.stop(), web.close()]));

  test('every kind of stream starts at once, and outlasts a silence that the proxy would not', async () => {
    const replies = [];
    model.script = () => replies[replies.push(halfAnswer()) - 1].reply;
    const early = new Set();

    const own = async () => {
      const response = await proxy.fetch('POST', '/v1/ask', { question: QUESTION, stream: true });
      expect(response.headers.get('content-encoding')).toBe('gzip');
      for await (const { event, data } of serverSentEvents(response)) {
        if (event === 'text') early.add('own');
        if (event === 'run') return data.answer;
      }
    };
    const messages = [{ role: 'user' as const, content: QUESTION }];
    const { completions } = openAi(nginx.url).chat;
    const streamedChat = completions.stream({ model: 'shirabe', messages });
    const mcp = async (mode: 'legacy' | 'auto') => {
      const client = await mcpOverHttp(nginx.url, undefined, mode);
      const { structuredContent } = await client.callTool({ name: 'ask', arguments: { question: QUESTION } });
      await client.close();
      return structuredContent['answer'];
    };
    const answers = Promise.all([
      own(),
      streamedChat.on('content', () => early.add('chat')).finalContent(),
      mcp('legacy'),
      mcp('auto'),
    ]);
    await eventually(() => expect([replies.length, early.size]).toEqual([4, 2]));

    // A request with no stream shows that the silence is long enough.
    await expect(completions.create({ model: 'shirabe', messages })).rejects.toMatchObject({ status: 504 });
    for (const { release } of replies) release(undefined);
    expect(await answers).toEqual([ANSWER, expect.stringContaining(ANSWER), ANSWER, ANSWER]);
  });

  test('when a replica is killed in mid-stream, the other carries on from Last-Event-ID', async () => {
    const { reply, release } = halfAnswer();
    model.script = () => reply;
    const mcp = await mcpOverHttp(nginx.url);
    const response = await proxy.fetch('POST', '/v1/ask', { question: QUESTION, stream: true });
    const events = [];
    const readUntilBroken = async () => {
      for await (const one of serverSentEvents(response)) {
        events.push(one);
        if (one.event === 'text') await deployment.stop('gateway#2', 'SIGKILL');
      }
    };
    await readUntilBroken().catch(() => undefined);
    expect(events.at(-1).event).toBe('text');

    release(undefined);
    const headers = { 'last-event-id': String(events.at(-1).id) };
    const rejoined = await proxy.fetch('GET', `${response.headers.get('location')}/events`, undefined, {
      headers,
    });
    for await (const one of serverSentEvents(rejoined)) events.push(one);
    expect(events.map(({ id }) => id)).toEqual(events.map((_, at) => at + 1));
    expect(events.map(({ event, data }) => (event === 'text' ? data.text : '')).join('')).toBe(ANSWER);
    expect(events.at(-1).data).toMatchObject({ status: 'answered', usage: { model_calls: 1 } });
    expect((await mcp.callTool({ name: 'list_collections' })).isError).toBeFalsy();
    await mcp.close();
  });

  test('a run that waits for approval tells a chat and an MCP host, and the command in the reply carries it on', async () => {
    model.script = () => 'NO_ANSWER';
    const question = 'How tall is the tide at Saint-Malo?';
    const messages = [{ role: 'user' as const, content: question }];
    const reply = await openAi(nginx.url)
      .chat.completions.stream({ model: 'shirabe', messages })
      .finalContent();
    expect(reply).toMatch(/Approval needed.*web_search.*Saint-Malo/s);
    const mcp = await mcpOverHttp(nginx.url);
    expect((await mcp.callTool({ name: 'ask', arguments: { question } })).structuredContent).toMatchObject({
      status: 'interrupted',
      pending: { tool: 'web_search' },
    });
    await mcp.close();
    expect(web.queries).toEqual([]);

    const command = /`shirabe (.*?)`/.exec(reply)[1].split(' ');
    const remote = { SHIRABE_URL: nginx.url, SHIRABE_KEY: ADMIN_KEY };
    expect(await shirabe([...command, '--approve'], remote)).toMatchObject({ code: 0 });
    expect(web.queries).toEqual([question]);
  });

  describe('feedback, across services and on PostgreSQL', () => feedback(scene));
}

describeWith(nginxProgram, 'behind nginx', () =>
  describeWith(natsServer, 'two gateways', () => describeWith(postgresServer, 'on PostgreSQL', behindNginx)),
);
