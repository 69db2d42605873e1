import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import {
  describeWith,
  eventually,
  freePort,
  scratchFolder,
  startChroma,
  startPostgres,
  startQdrant,
  startServer,
  type RunningServer,
} from '@shirabe/testing';
import envPaths from 'env-paths';
import pg from 'pg';
import { Api } from '../harness/api.ts';
import { cluster } from './cluster.ts';
import { componentOf, find, podsOf, reference, tool } from './helm.ts';
import { environmentOf, processOf } from './kubelet.ts';
import { startPrivateRepository } from './private-repository.ts';

const values = {
  services: {
    'legal-rag': { description: 'Contracts, licences and $(PGPASSWORD) policies', store: 'qdrant' },
  },
  embedding: { cacheClaim: 'models', mirror: process.env.HF_ENDPOINT },
  existingSecret: 'keys',
  sync: [
    { name: 'share', collection: 'research', claim: 'share', subPath: 'papers' },
    {
      name: 'handbook',
      collection: 'development',
      url: 'https://git.example.com/handbook.git',
      branch: 'stable',
      username: 'reader',
      token: reference('git', 'token'),
      ca: reference('git', 'ca'),
    },
  ],
};
const keys = {
  'admin-key': 'test-admin-key',
  // NATS would read this as a number, and the next would break a URL.
  'nats-password': '1e9 $x "#{',
  'postgres-password': 'p@ss:/?#%41$(x)',
  'qdrant-key': 'qdrant-key',
};

describeWith(tool('kube-apiserver'), 'the processes that the chart describes', () => {
  const release = cluster();
  const servers: Record<string, RunningServer> = {};
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));
  const models = process.env.SHIRABE_CACHE ?? envPaths('shirabe', { suffix: '' }).cache;
  const node = {
    objects: [],
    folder: scratchFolder(),
    addresses: {},
    claims: { models, share: scratchFolder() },
  };
  const api = new Api(() => servers.gateway.url);
  let pods;

  /** Gives the address of a component's Service to the server that stands for it. */
  function expose(component: string, server: RunningServer) {
    const { metadata, spec } = find(node.objects, 'Service', component);
    node.addresses[`${metadata.name}:${spec.ports[0].port}`] = new URL(server.url).host;
    servers[component] = server;
  }

  /** Starts a pod's container, and waits for its own probes. */
  async function start(pod) {
    const [{ ports, startupProbe, readinessProbe, livenessProbe }] = pod.spec.containers;
    const numberOf = (port) => ports.find(({ name }) => name === port)?.containerPort ?? port;
    const own = {};
    for (const port of [ports[0].containerPort, numberOf(startupProbe.httpGet.port)])
      own[port] ??= await freePort();
    const passes = ({ httpGet: { port, path } }) =>
      fetch(`http://127.0.0.1:${own[numberOf(port)]}${path}`).then(
        ({ ok }) => ok,
        () => false,
      );
    const { command, args, env } = processOf(pod, { ...node, addresses: { ...node.addresses, ...own } });
    const server = await startServer(`http://127.0.0.1:${own[ports[0].containerPort]}`, () => ({
      command: 'env',
      args: ['-i', ...Object.entries(env).map((entry) => entry.join('=')), command, ...args],
      stopSignal: 'TERM',
      isReady: async () =>
        (await passes(startupProbe)) && (await passes(readinessProbe)) && passes(livenessProbe),
    }));
    expose(componentOf(pod), server);
  }

  function runOnce(pod, more = {}) {
    const { command, args, env } = processOf(pod, node);
    return promisify(execFile)(command, args, { env: { ...env, ...more } });
  }

  /** Sets the database up as PostgreSQL's image does from these variables. */
  async function startDatabase({ POSTGRES_USER, POSTGRES_PASSWORD }) {
    expose('postgres', await startPostgres());
    const client = new pg.Client(servers.postgres.url);
    await client.connect();
    await client.query(`create database ${POSTGRES_USER}`);
    await client.query(`alter role ${POSTGRES_USER} password ${pg.escapeLiteral(POSTGRES_PASSWORD)}`);
    await client.end();
  }

  beforeAll(async () => {
    mkdirSync(models, { recursive: true });
    const shirabe = await release();
    await shirabe.apply('Secret', { name: 'keys' }, { stringData: keys });
    const git = await startPrivateRepository(node.folder, 'reader:git-token', {
      'oncall.md': 'The pager rotates on Mondays.',
    });
    node.addresses['git.example.com'] = git.host;
    await shirabe.apply('Secret', { name: 'git' }, { stringData: { token: 'git-token', ca: git.ca } });
    node.objects = (await shirabe.deploy(values)).objects;
    pods = podsOf(node.objects);
    const { QDRANT__SERVICE__API_KEY: key } = environmentOf(pods.qdrant, node.objects);
    await Promise.all([
      start(pods.nats),
      startDatabase(environmentOf(pods.postgres, node.objects)),
      startQdrant({ key }).then((server) => expose('qdrant', server)),
      startChroma().then((server) => expose('chroma', server)),
    ]);
    const deployments = node.objects.filter(({ kind }) => kind === 'Deployment');
    await Promise.all(deployments.map(({ spec }) => start(spec.template)));
  });

  test('a RAG service from one more entry in the values takes a document, and the router finds it', async () => {
    const text = 'Either party may end the supplier contract with 90 days of written notice.';
    expect(await api.get('/v1/collections/legal')).toMatchObject({
      service: 'legal',
      description: values.services['legal-rag'].description,
    });
    await api.add('legal', [{ id: 'supplier', text }]);
    await eventually(async () => expect((await api.search('supplier contract')).degraded).toEqual([]));

    const run = await api.ask('How much notice is needed to end the supplier contract?');
    expect(run).toMatchObject({
      status: 'answered',
      citations: [{ collection: 'legal', document_id: 'supplier', quote: text }],
      grade: { supported: true },
      degraded: [],
    });
  });

  test("the CronJobs sync a claim's folder, and a private repository with the credentials in a Secret", async () => {
    mkdirSync(join(node.claims.share, 'papers'));
    writeFileSync(join(node.claims.share, 'papers/cells.md'), 'The cells lost capacity in the cold.');
    await Promise.all([runOnce(pods['sync-share']), runOnce(pods['sync-handbook'])]);
    expect(await api.found('capacity', { collections: ['research'] })).toEqual(['share/cells.md']);
    expect(await api.found('pager', { collections: ['development'] })).toEqual(['handbook/oncall.md']);
  });

  test('helm test passes on every RAG service, and leaves no collection behind', async () => {
    const { stdout } = await runOnce(pods.test, { TEST_SECONDS: '50' });
    expect(stdout.trim().split('\n').sort()).toEqual(
      ['development', 'legal', 'research'].map(
        (name) => `ok      ${name}: The lighthouse lamp is cleaned every Tuesday [1].`,
      ),
    );
    const { items } = await api.get('/v1/collections');
    expect(items.map(({ name }) => name)).toEqual(['development', 'legal', 'research']);
  });

  test('helm test fails when a service is down, and says which', async () => {
    await servers.evaluator.stop();
    await expect(runOnce(pods.test, { TEST_SECONDS: '50' })).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining('FAILED  legal: evaluator'),
    });
  });
});
