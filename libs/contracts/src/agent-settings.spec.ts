import { expect, test } from '@jest/globals';
import { describeIssues } from './problem.ts';
import { ConfigFile } from './settings.ts';

const agent = (more = {}) => ({ description: 'Helps.', instructions: 'Help.', ...more });
const hook = { description: 'Posts.', url: 'https://example.org/hook' };

test.each<[string, object]>([
  [
    'agents.a.tools: there is no tool "serach". There are: search, read',
    { agents: { a: agent({ tools: ['serach'] }) } },
  ],
  ['agents.a.tools: web_search is off', { agents: { a: agent({ tools: ['web_search'] }) } }],
  ['agents.a.members: "b" can\'t be a member', { agents: { a: agent({ members: ['b'] }) } }],
  ['"supervisor" can\'t be a member', { agents: { a: agent({ members: ['supervisor'] }) } }],
  ['a cycle (a → b → a)', { agents: { a: agent({ members: ['b'] }), b: agent({ members: ['a'] }) } }],
  ['agents.report: a built-in agent or tool has this name', { agents: { report: agent() } }],
  ['tools.webhooks.a: agents.a has this name', { agents: { a: agent() }, tools: { webhooks: { a: hook } } }],
  ['agents.My Agent: a name is', { agents: { 'My Agent': agent() } }],
  [
    'agents.a.output.results: Shirabe uses this name',
    { agents: { a: agent({ output: { results: 'They.' } }) } },
  ],
  [
    'agents.a.examples.0.output.answer',
    { agents: { a: agent({ examples: [{ input: { task: 'x' }, output: {} }] }) } },
  ],
  ['agents.a.input.n.type', { agents: { a: agent({ input: { n: { type: 'date' } } }) } }],
  ['tools.web_search.api_key: Tavily needs one', { tools: { web_search: { provider: 'tavily' } } }],
  ['tools.web_search.url: give the address', { tools: { web_search: { provider: 'searxng' } } }],
  ['tools.webhooks.a.url: must be an http', { tools: { webhooks: { a: { ...hook, url: 'example.org' } } } }],
  ['tools.mcp.a: give either url', { tools: { mcp: { a: { url: hook.url, command: 'a' } } } }],
])('the config is refused with "%s"', (message, config) => {
  expect(describeIssues(ConfigFile.safeParse(config).error?.issues ?? [])).toContain(message);
});

test('two agents may share a member, and name one tool of an MCP server', () => {
  const agents = {
    a: agent({ members: ['b', 'c'] }),
    b: agent({ members: ['c'] }),
    c: agent({ tools: ['wiki.find'] }),
  };
  expect(
    ConfigFile.safeParse({ agents, tools: { mcp: { wiki: { command: 'wiki' } } } }).error,
  ).toBeUndefined();
});
