import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { beforeAll, expect, test } from '@jest/globals';
import { ConfigFile } from '@shirabe/contracts';
import { describeWith } from '@shirabe/testing';
import { parse } from 'yaml';
import { CHART, find, podsOf, reference, render, run, tool } from './helm.ts';

// Each address has a port of its own, by which a policy's rule is known.
const config = {
  public_url: 'https://shirabe.example.com:1000',
  cors: { origins: ['https://chat.example.com:1001'] },
  oidc: { issuer: 'https://login.example.com:2000', audience: 'https://api.example.com:1002' },
  entailment: { model: 'example/entailment' },
  tools: {
    web_search: { provider: 'tavily', api_key: { env: 'TAVILY_API_KEY' } },
    webhooks: {
      post: { description: 'See https://wiki.example.com:1003', url: 'https://hook.example.com:3000' },
    },
    mcp: { tickets: { url: 'https://mcp.example.com:3001', headers: { Authorization: { env: 'TICKETS' } } } },
  },
};

describeWith(tool('helm'), 'a chart with OIDC, tools and an entailment model', () => {
  let objects;
  beforeAll(async () => {
    objects = await render({
      config,
      ingress: { enabled: true, host: 'shirabe.example.com' },
      embedding: { mirror: 'https://hub.example.com:4000', cacheClaim: 'models' },
      services: { 'router-agent': { env: { TAVILY_API_KEY: reference('tools', 'tavily') } } },
    });
  });
  const podsWith = (text: string) =>
    Object.entries(podsOf(objects))
      .flatMap(([name, pod]) => (JSON.stringify(pod).includes(text) ? [name] : []))
      .sort();

  test('the services can read the config that it writes', () => {
    const written = parse(find(objects, 'ConfigMap', 'config').data['config.yaml']);
    expect(ConfigFile.parse(written)).toMatchObject(config);
  });

  test('each service may reach the addresses that it calls, and none that are only mentioned', () => {
    const ports = (name: string) =>
      find(objects, 'NetworkPolicy', name).spec.egress.flatMap(({ to, ports }) =>
        to?.[0].ipBlock ? [ports[0].port] : [],
      );
    expect(['gateway', 'router-agent', 'evaluator', 'dev-rag'].map(ports)).toEqual([
      [2000],
      [3000, 3001, 443],
      [4000],
      [4000],
    ]);
  });

  test("a tool's secret reaches only the router, and the model cache only those who run models", () => {
    expect(podsWith('TAVILY_API_KEY')).toEqual(['router-agent']);
    expect(podsWith('"claimName":"models"')).toEqual(['dev-rag', 'evaluator', 'research-rag']);
  });

  test('the Ingress publishes MCP and shared pages', () => {
    const paths = find(objects, 'Ingress', 'gateway').spec.rules[0].http.paths.map(({ path }) => path);
    expect(paths).toEqual(expect.arrayContaining(['/mcp', '/shared']));
  });

  test.each([
    { web_search: { provider: 'tavily', api_key: 'written-out' } },
    {
      mcp: { tickets: { url: 'https://mcp.example.com', headers: { Authorization: 'Bearer written-out' } } },
    },
  ])("a tool's secret is refused in the values (%#)", async (tools) => {
    await expect(render({ config: { tools } })).rejects.toThrow('services.router-agent.env');
  });
});

describeWith(tool('docker-compose'), 'the Compose file', () => {
  test('every service reads one config file, which is valid as it comes', async () => {
    const args = ['--file', `${CHART}/../compose.yaml`, '--env-file', devNull, 'config', '--format', 'json'];
    const env = { SHIRABE_ADMIN_KEY: 'key', SHIRABE_STORE_PASSWORD: 'password' };
    const { services, configs } = JSON.parse(await run('docker-compose', args, '', env));
    for (const name of ['gateway', 'router-agent', 'evaluator', 'research-rag', 'dev-rag'])
      expect(services[name].configs).toMatchObject([
        { source: 'config', target: services[name].environment.SHIRABE_CONFIG },
      ]);
    expect(ConfigFile.safeParse(parse(readFileSync(configs.config.file, 'utf8'))).error).toBeUndefined();
  });
});
