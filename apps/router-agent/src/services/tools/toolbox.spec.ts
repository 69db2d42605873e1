import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { ConfigFile, type Degradation } from '@shirabe/contracts';
import { mcpProgram, startMcpServer } from '@shirabe/testing/mcp-server';
import { startWebServices, TAVILY_KEY, type WebServices } from '@shirabe/testing/web-services';
import { OutcomeUnknown } from './tool.ts';
import { openToolbox, type Toolbox } from './toolbox.ts';

const KEY = 'a-very-secret-key';
const signal = new AbortController().signal;
const page = { url: 'https://example.org/a', title: 'A', content: 'Some words.' };
const authorised = { Authorization: { env: 'TEST_TOOL_KEY', prefix: 'Bearer ' } };

let web: WebServices;
let toolbox: Toolbox;
let degraded: Degradation[];

const open = (tools: object) => (toolbox = openToolbox(ConfigFile.parse({ tools })));
const named = (...names: string[]) => toolbox.named(names, (missing) => degraded.push(missing));
const use = async (name: string, input: object = {}) =>
  (await named(name))[0].run(input, { id: 'action-1', signal });

beforeAll(async () => {
  web = await startWebServices();
  Object.assign(process.env, { TEST_TOOL_KEY: KEY, TAVILY_API_KEY: TAVILY_KEY });
});
beforeEach(() => {
  Object.assign(web, { requests: [], queries: [], pages: [page], instead: undefined });
  degraded = [];
});
afterEach(() => toolbox.close());
afterAll(() => web.close());

test('a key in the environment turns nothing on', async () => {
  expect(await open({}).named(['web_search'])).toEqual([]);
});

test('a variable that is not set stops the start, and is named by its setting', () => {
  expect(() => open({ webhooks: { page: { description: 'Pages.', url: { env: 'TEST_UNSET' } } } })).toThrow(
    /tools\.webhooks\.page\.url names an environment variable that is not set/,
  );
});

describe('web search', () => {
  test.each([
    ['searxng', {}],
    ['tavily', { api_key: { env: 'TAVILY_API_KEY' } }],
  ])('%s gives its first pages that have text and a web address', async (provider, more) => {
    web.pages = [{ ...page, url: 'javascript:alert(1)' }, page, { ...page, content: '' }];
    open({ web_search: { provider, url: `${web.url}/${provider}/`, ...more } });
    expect(await use('web_search', { query: '京都 & more' })).toMatchObject([
      { url: page.url, text: page.content },
    ]);
    expect(web.queries).toEqual(['京都 & more']);
    expect(toolbox.webSearch).toMatchObject({ approved: false, destination: web.url });
  });

  test.each([
    [403, '', /Add json to search\.formats/],
    [200, '{"results":[],"unresponsive_engines":[["google","timeout"]]}', /engines did not respond/],
    [200, '{"hello":1}', /Check tools\.web_search\.url/],
    [200, `"${'x'.repeat(2_000_000)}"`, /over 1 MB/],
  ])('a bad reply fails with its cause (%#)', async (status, body, cause) => {
    web.instead = (response) => response.writeHead(status).end(body);
    open({ web_search: { provider: 'searxng', url: web.url } });
    await expect(use('web_search', { query: 'q' })).rejects.toThrow(cause);
  });
});

describe('a webhook', () => {
  const hook = (more = {}, url = web.url) =>
    open({
      webhooks: { ticket: { description: 'Files.', url: `${url}/hook/T0-private`, headers: authorised } },
      ...more,
    });

  test("posts its input under the action's id, and shows only its host", async () => {
    hook();
    expect(await use('ticket', { text: 'Hello' })).toBe('201 {"ticket":"OPS-7"}');
    expect(web.requests).toMatchObject([
      {
        body: '{"text":"Hello"}',
        headers: { 'idempotency-key': 'action-1', authorization: `Bearer ${KEY}` },
      },
    ]);
    const [tool] = await named('ticket');
    expect(tool).toMatchObject({ destination: web.url, address: `${web.url}/hook/T0-private` });
    expect(tool.input.safeParse({ text: 'Hello', url: `${web.url}/other` }).success).toBe(false);
  });

  test('follows no redirect', async () => {
    web.instead = (response) => response.writeHead(307, { location: `${web.url}/hook/other` }).end();
    hook();
    await expect(use('ticket')).rejects.toThrow(/307, and redirects are not followed/);
    expect(web.requests).toHaveLength(1);
  });

  test.each([200, 500])('a %d that repeats a secret comes back without it, and cut short', async (status) => {
    web.instead = (response, { path }) =>
      response.writeHead(status).end(`${KEY} ${path} ${'x'.repeat(50_000)}`);
    hook();
    const said = String(await use('ticket').catch((error: Error) => error.message));
    expect(said).toContain('[secret] [secret] xx');
    expect(said.length).toBeLessThan(4100);
  });

  test('silence or a dropped connection leaves the outcome unknown, and a closed port does not', async () => {
    hook({ timeout_seconds: 0.3 });
    web.instead = () => undefined;
    await expect(use('ticket')).rejects.toBeInstanceOf(OutcomeUnknown);
    web.instead = (response) => response.destroy();
    await expect(use('ticket')).rejects.toBeInstanceOf(OutcomeUnknown);

    const gone = await startWebServices();
    await gone.close();
    hook({}, gone.url);
    await expect(use('ticket')).rejects.toMatchObject({ code: 'tool_failed' });
  });
});

describe('an MCP server', () => {
  test('over HTTP: only what the operator named is approved, an outage is named, and a restart is survived', async () => {
    let server = await startMcpServer(KEY);
    open({ mcp: { rooms: { url: server.url, headers: authorised, approved: ['book'] } } });
    const approved = (await named('rooms')).filter((tool) => tool.approved);
    expect(approved.map(({ name }) => name)).toEqual(['rooms.book']);
    expect(approved[0].input.safeParse({ room: 'Oak', people: 0 }).success).toBe(false);
    expect(await use('rooms.book', { room: 'Oak', people: 2 })).toBe('Booked Oak.');
    await expect(use('rooms.book', { room: 'Attic', people: 2 })).rejects.toMatchObject({
      code: 'tool_failed',
      message: expect.stringContaining('The Attic is closed'),
    });
    await expect(use('rooms.flood')).rejects.toThrow(/The tool rooms\.flood failed/);

    await server.close();
    expect(await named('rooms')).toEqual([]);
    server = await startMcpServer(KEY, Number(new URL(server.url).port));
    expect(await named('rooms.book', 'rooms.cancel')).toHaveLength(1);
    await server.close();
    expect(degraded).toMatchObject([
      { component: 'mcp.rooms', code: 'unavailable' },
      { code: 'not_found', detail: expect.stringContaining('rooms.cancel') },
    ]);
  });

  test('as a program: it is given only the variables named for it', async () => {
    open({ mcp: { rooms: { ...mcpProgram, env: { ROOMS_KEY: { env: 'TEST_TOOL_KEY' } } } } });
    const variables = JSON.parse((await use('rooms.environment')) as string);
    expect(variables.ROOMS_KEY).toBe('[secret]');
    expect(variables).not.toHaveProperty('TAVILY_API_KEY');
  });

  test('a program that is missing or never speaks is named, and the other tools remain', async () => {
    const silent = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] };
    open({
      timeout_seconds: 0.3,
      mcp: { missing: { command: 'no-such-program' }, silent },
      web_search: { provider: 'searxng', url: web.url },
    });
    expect(await named('missing', 'silent', 'web_search')).toMatchObject([{ name: 'web_search' }]);
    expect(degraded.map(({ component }) => component).sort()).toEqual(['mcp.missing', 'mcp.silent']);
  });
});
