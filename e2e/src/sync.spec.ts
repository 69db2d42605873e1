import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  createReadStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { limits } from '@shirabe/contracts';
import { eventually, freePort, scratchFolder, startEmbeddingServer } from '@shirabe/testing';
import { ADMIN_KEY, documentPath } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';
import { launch, shirabe } from './harness/process.ts';

const scratch = scratchFolder();
const port = String(await freePort());
let embeddings;
beforeAll(async () => void (embeddings = await startEmbeddingServer()));
afterAll(() => embeddings.close());
const deployment = deploy('one process', () => ({
  config: { embedding: { model: 'words', base_url: embeddings.url } },
  env: { SHIRABE_PORT: port },
}));
const { api } = deployment;

/** As from another machine. */
const remote = (cache = 'cache') => ({
  SHIRABE_URL: api.url(),
  SHIRABE_KEY: ADMIN_KEY,
  SHIRABE_HOME: join(scratch, 'unused'),
  SHIRABE_CACHE: join(scratch, cache),
});

function write(name: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, name, path)), { recursive: true });
    writeFileSync(join(scratch, name, path), content);
  }
  return join(scratch, name);
}
async function sync(name: string, ...more) {
  const { code, stdout } = await shirabe(['sync', name, join(scratch, name), '--json', ...more], remote());
  return { code, ...JSON.parse(stdout) };
}
const ids = async (name) => (await api.get(`/v1/collections/${name}/documents`)).items.map(({ id }) => id);
const sourceOf = async (name) => (await api.get(`/v1/collections/${name}/sources`)).items[0];
const manual = (speed) => `# Pump\n\n## Speed\n\nIt runs at ${speed} hertz.\n\n## Care\n\nOil it monthly.\n`;

test('a sync mirrors a folder, uploads nothing unchanged, and embeds only text that is new', async () => {
  const folder = write('plant', {
    'pump.md': manual(40),
    'valve.md': '# Valve\n\nIt opens at 3 bar.',
    'gone.txt': 'The fan is loud.',
    'taken.txt': 'The kiln is hot.',
    '.env': 'PASSWORD=1',
    'notes.txt': `-----BEGIN ${'PRIVATE'} KEY-----\n${'A'.repeat(64)}\n`,
  });
  const { stdout } = await shirabe(['sync', 'plant', folder], remote());
  expect(stdout).toContain('Synced plant to plant: 4 added, 0 updated, 0 deleted, 0 unchanged.');
  expect(stdout).toMatch(/\.env may hold a secret\n.*notes\.txt may hold a secret/);
  const before = await sourceOf('plant');

  utimesSync(join(folder, 'valve.md'), new Date('2020-05-01'), new Date('2020-05-01'));
  expect(await sync('plant')).toMatchObject({ code: 0, unchanged: 4, job_ids: [] });
  expect(await api.get(documentPath('plant', 'plant/valve.md'))).toMatchObject({
    version: 1,
    modified_at: '2020-05-01T00:00:00.000Z',
  });
  expect((await sourceOf('plant')).last_success_at > before.last_success_at).toBe(true);

  await api.add('plant', [{ id: 'plant/taken.txt', text: 'Written by hand.' }]);
  write('plant', { 'pump.md': manual(50) });
  renameSync(join(folder, 'valve.md'), join(folder, 'tap.md'));
  for (const name of ['gone.txt', 'taken.txt']) rmSync(join(folder, name));
  const sent = embeddings.texts().length;
  expect(await sync('plant')).toMatchObject({ code: 0, added: 1, updated: 1, deleted: 2 });
  // The probe only checks that the server still has the same model.
  const embedded = embeddings
    .texts()
    .slice(sent)
    .filter((text) => !text.startsWith('Probe'));
  expect(embedded).toEqual([expect.stringContaining('50 hertz')]);
  expect(await ids('plant')).toEqual(['plant/pump.md', 'plant/taken.txt', 'plant/tap.md']);

  expect(await sync('plant', '--groups', 'lab')).toMatchObject({ updated: 2 });
  expect((await api.get(documentPath('plant', 'plant/tap.md'))).groups).toEqual(['lab']);
});

test('a file that fails keeps its document, is reported each time, and goes in once it can be read', async () => {
  const folder = write('faults', { 'good.md': 'Good.', 'huge.txt': 'Small.', 'sjis.txt': 'ASCII.' });
  await sync('faults');
  truncateSync(join(folder, 'huge.txt'), limits.documentBytes + 1);
  write('faults', { 'sjis.txt': Buffer.from('93fa967b8cea', 'hex') });
  const failures = [
    { id: 'faults/huge.txt', code: 'too_large' },
    { id: 'faults/sjis.txt', code: 'unknown_encoding' },
  ];
  expect(await sync('faults')).toMatchObject({ code: 1, failures, unchanged: 1, updated: 0, deleted: 0 });
  expect(await sync('faults')).toMatchObject({ code: 1, failures, job_ids: [] });
  expect(await ids('faults')).toHaveLength(3);
  expect(await sourceOf('faults')).toMatchObject({
    status: 'partial',
    last_error: expect.stringContaining('huge.txt'),
  });

  rmSync(join(folder, 'huge.txt'));
  expect(await sync('faults', '--encoding', 'shift_jis')).toMatchObject({ code: 0, deleted: 1 });
  expect((await api.get(documentPath('faults', 'faults/sjis.txt'))).text).toBe('日本語');
  expect(await sourceOf('faults')).toMatchObject({ status: 'ok', last_error: null });
});

test('a folder that is gone or suddenly empty deletes nothing, and shows as failed', async () => {
  const folder = write('share', { 'a.md': 'Kept.' });
  await sync('share');
  const { last_success_at } = await sourceOf('share');

  rmSync(folder, { recursive: true });
  expect(await sync('share')).toMatchObject({
    code: 1,
    error: { detail: expect.stringContaining('mounted') },
  });
  expect(await sourceOf('share')).toMatchObject({ status: 'failed', last_success_at });
  mkdirSync(folder);
  expect((await sync('share')).error.detail).toContain('shirabe remove share --source "share"');
  expect(await ids('share')).toEqual(['share/a.md']);
  expect((await shirabe(['sources', 'share'], remote())).stdout).toMatch(
    /share\/share {2}failed.*\n.*\n.*holds none/,
  );
});

test('a private repository syncs from a cold cache, with links and dates, and its token is kept nowhere', async () => {
  const token = 'the-test-token';
  const folder = write('handbook', { 'pump.md': manual(40), 'fan.md': 'The fan is quiet.' });
  const git = (...args) =>
    execFileSync('git', ['-C', folder, ...args], { env: gitEnv })
      .toString()
      .trim();
  const gitEnv = {
    ...process.env,
    GIT_CONFIG_GLOBAL: join(
      write('git', { config: '[user]\nname=test\nemail=test@example.com\n' }),
      'config',
    ),
    GIT_COMMITTER_DATE: '2024-03-01T00:00:00Z',
  };
  const commit = () => [git('add', '-A'), git('commit', '-qm', 'Change'), git('update-server-info')];
  git('init', '-q');
  commit();
  const first = git('rev-parse', 'HEAD');

  // Git lists there the arguments of each process that it is or starts.
  const trace = join(scratch, 'trace');
  const server = createServer(({ headers, url }, response) => {
    const file = join(folder, '.git', url.split('?')[0].replace('/acme/handbook.git', ''));
    if (headers.authorization !== `Basic ${btoa(`robot:${token}`)}`)
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    else if (!existsSync(file)) response.writeHead(404).end();
    else createReadStream(file).pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const run = (login, cache, env = {}) =>
    shirabe(['sync', 'handbook', `http://${login}${host}/acme/handbook.git`, '--forge', 'gitea'], {
      ...remote(cache),
      GIT_TRACE: trace,
      ...env,
    });

  try {
    const outputs = [await run(`robot:${token}@`, 'cold1')];
    write('handbook', { 'fan.md': 'The fan is loud.' });
    commit();
    outputs.push(await run('', 'cold2', { SHIRABE_GIT_USERNAME: 'robot', SHIRABE_GIT_TOKEN: token }));
    expect(outputs[1].stdout).toContain('0 added, 1 updated, 0 deleted, 1 unchanged');
    expect(await api.get(documentPath('handbook', 'handbook/pump.md'))).toMatchObject({
      url: `http://${host}/acme/handbook/src/commit/${first}/pump.md`,
      modified_at: '2024-03-01T00:00:00.000Z',
    });

    outputs.push(await run('', 'cold2'));
    expect(outputs[2]).toMatchObject({ code: 1, stderr: expect.stringContaining('SHIRABE_GIT_TOKEN') });
    expect(await ids('handbook')).toHaveLength(2);
    const source = await sourceOf('handbook');
    expect(source).toMatchObject({ status: 'failed', ref: `http://${host}/acme/handbook.git` });

    const cached = readdirSync(join(scratch, 'cold1'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    const commandLines = readFileSync(trace, 'utf8');
    expect(commandLines).toContain(host);
    expect(JSON.stringify([outputs, source, cached, commandLines]).includes(token)).toBe(false);
  } finally {
    server.close();
  }
});

test('a watch outlasts a restart of the gateway, and shows as stopped once it is killed', async () => {
  const folder = write('live', { 'a.md': 'First.' });
  const watch = launch(['sync', 'live', folder, '--watch', '--interval', '1s'], remote());
  try {
    await eventually(() => expect(watch.output.stdout).toContain('1 added'));
    await deployment.stop('gateway');
    write('live', { 'new/b.md': 'Second.' });
    await eventually(() => expect(watch.output.stderr).toContain('tried again'));
    await deployment.resume('gateway');
    await eventually(async () => expect(await ids('live')).toEqual(['live/a.md', 'live/new/b.md']));
    await eventually(async () => expect((await sourceOf('live')).status).toBe('ok'));
  } finally {
    watch.child.kill('SIGKILL');
  }
  await eventually(async () =>
    expect(await sourceOf('live')).toMatchObject({
      status: 'stopped',
      last_error: expect.stringContaining('sync'),
    }),
  );
});

test('a watch hears of a change without waiting for its turn, and ends cleanly', async () => {
  const folder = write('prompt', { 'deep/a.md': 'First.' });
  const watch = launch(['sync', 'prompt', folder, '--watch', '--interval', '1h', '--json'], remote());
  try {
    await eventually(() => expect(JSON.parse(watch.output.stdout)).toMatchObject({ added: 1 }));
    write('prompt', { 'deep/a.md': 'Second.' });
    await eventually(() => expect(watch.output.stdout).toContain('"updated":1'));
  } finally {
    watch.child.kill('SIGINT');
  }
  expect((await watch.ended).code).toBe(0);
});
