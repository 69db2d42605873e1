import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { eventually, freePort, scratchFolder } from '@shirabe/testing';
import { launch, shirabe } from './harness/process.ts';

const folder = scratchFolder();

function file(path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
  return join(folder, path);
}

test('the demo gives cited answers, a rescue and an abstention, and leaves the data folder alone', async () => {
  const home = join(folder, 'untouched');
  const { code, stdout } = await shirabe(['demo', '--json'], { SHIRABE_HOME: home, OPENAI_API_KEY: 'stray' });
  const { runs } = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(runs.map(({ status }) => status)).toEqual([...Array(5).fill('answered'), 'abstained']);
  expect(runs.slice(0, 5).map(({ route }) => route.collections.toSorted().join())).toEqual([
    'development',
    'research',
    'research',
    'development,research',
    'development',
  ]);
  expect(runs[4].queries).toHaveLength(2);
  expect(runs.map(({ usage }) => usage.model_calls)).toEqual(Array(6).fill(0));
  expect(() => statSync(home)).toThrow('ENOENT');
});

test('with no host, commands host the services themselves, even two at once', async () => {
  const env = { SHIRABE_HOME: join(folder, 'alone') };
  const pump = file('pump.md', '# Pump manual\n\n## Speed\n\nThe pump runs at 40 hertz.\x1b[2J\n');
  const valve = file('valve.txt', 'The valve opens at 3 bar.');
  const added = await Promise.all([
    shirabe(['add', 'manuals', pump], env),
    shirabe(['add', 'manuals', valve], env),
  ]);
  expect(added).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(added.map(({ stdout }) => stdout).join('')).toContain('Made the collection manuals.');

  const { stdout } = await shirabe(['ask', 'How fast does the pump run?'], env);
  expect(stdout).toMatch(/^The pump runs at 40 hertz.*\[1\]/);
  expect(stdout).toContain('[1] Pump manual › Speed\n      manuals · pump.md');
  expect(stdout).not.toContain('\x1b');
});

describe('with a host running', () => {
  const home = join(folder, 'hosted');
  const env = { SHIRABE_HOME: home };
  const json = async (...args) => JSON.parse((await shirabe([...args, '--json'], env)).stdout);
  let host;
  let url;

  beforeAll(async () => {
    host = launch(['up'], { ...env, OPENAI_API_KEY: 'stray' });
    url = await eventually(() => /listening on (\S+)/.exec(host.output.stdout)[1]);
  });
  afterAll(async () => {
    host.child.kill('SIGINT');
    expect(await host.ended).toMatchObject({ code: 0, stderr: '' });
  });

  test('it keeps its key for its owner, sends text nowhere, and admits no second host', async () => {
    expect(statSync(join(home, 'admin.key')).mode & 0o777).toBe(0o600);
    expect(host.output.stdout).toContain('nowhere outside');
    expect(await shirabe(['up'], env)).toMatchObject({ code: 1, stderr: expect.stringContaining(url) });
  });

  test("a folder's files get ids under its name, and another folder of that name is refused", async () => {
    file('one/docs/README.md', 'The first readme is about pumps.');
    file('one/docs/sub dir/README.md', 'The second readme is about valves.');
    file('one/docs/.secret.txt', 'Hidden.');
    file('one/docs/id_rsa', 'A key.');
    file('one/docs/logo.png', 'x');
    file('one/docs/credentials.json', '{"readme": "A password."}');
    file('one/docs/deploy.yaml', `readme: |\n  -----BEGIN ${'PRIVATE'} KEY-----\n  ${'A'.repeat(64)}\n`);
    file('two/docs/README.md', 'The third readme is about fans.');
    const [one, two] = [join(folder, 'one/docs'), join(folder, 'two/docs')];

    expect(await json('add', 'docs', one)).toMatchObject({
      created: true,
      total: 2,
      unchanged: 0,
      skipped: [join(one, 'id_rsa'), join(one, 'logo.png')],
      left_out: ['.secret.txt', 'credentials.json', 'id_rsa', 'deploy.yaml'].map((name) => ({
        path: join(one, name),
        reason: 'secret',
      })),
    });
    expect(await json('add', 'docs', one)).toMatchObject({ created: false, total: 2, unchanged: 2 });
    expect(await shirabe(['add', 'docs', two], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--name'),
    });
    await json('add', 'docs', two, '--name', 'more');
    const ids = async () =>
      (await json('search', 'readme', '-c', 'docs')).hits.map(({ document_id }) => document_id).sort();
    expect(await ids()).toEqual(['docs/README.md', 'docs/sub dir/README.md', 'more/README.md']);

    await shirabe(['remove', 'docs', 'docs/sub dir/README.md', '--source', 'more'], env);
    expect(await ids()).toEqual(['docs/README.md']);
  });

  test('JSON Lines are read as people save them, and a bad line fails alone', async () => {
    const lines = [
      '\ufeff{"id":7,"text":"The kiln is cleaned on Fridays.","shelf":"B"}',
      '',
      '{"id":"x",',
      '{"id":"y"}',
    ];
    const path = file('rows.JSONL', lines.join('\r\n'));
    const { code, stdout } = await shirabe(['add', 'research', path], env);
    expect(code).toBe(1);
    expect(stdout).toContain('Added 1 document to research.');
    expect(stdout).toMatch(/rows\.JSONL:3: .*JSON[^]*rows\.JSONL:4: .*text/);
    expect((await json('search', 'kiln', '--filter', '{"metadata":{"shelf":"B"}}')).hits).toMatchObject([
      { document_id: '7' },
    ]);
  });

  test('ask with no question is a conversation on one thread', async () => {
    const { stdout } = await shirabe(['ask'], env, 'Is the moon made of cheese?\n\nWhat did I just ask?\n');
    expect(stdout).toContain('You asked: Is the moon made of cheese?');
  });

  test('SHIRABE_URL and SHIRABE_KEY reach it from elsewhere', async () => {
    const remote = { SHIRABE_HOME: join(folder, 'elsewhere'), SHIRABE_URL: `${url}/` };
    const key = readFileSync(join(home, 'admin.key'), 'utf8');
    expect((await shirabe(['collections'], { ...remote, SHIRABE_KEY: key })).stdout).toContain('development');
    expect(await shirabe(['collections'], { ...remote, SHIRABE_KEY: 'wrong' })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not valid'),
    });
  });

  test('doctor passes, and fails on a chat model that is not there', async () => {
    expect(await json('doctor')).toMatchObject({ ok: true });
    const broken = {
      ...env,
      SHIRABE_MODEL: 'absent',
      OPENAI_BASE_URL: `http://127.0.0.1:${await freePort()}/v1`,
    };
    expect(await shirabe(['doctor'], broken)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('✗ Chat model'),
    });
  });
});

test('graph prints the compiled graph, loops included', async () => {
  const { stdout } = await shirabe(['graph'], {});
  for (const edge of [
    'assess -.-> rewrite',
    'rewrite --> route',
    'grade -.-> generate',
    'assess -.-> abstain',
  ])
    expect(stdout).toContain(edge);
});

test.each([
  [['up'], { SHIRABE_PORT: 'eighty' }, 'SHIRABE_PORT'],
  [['up'], { SHIRABE_CONFIG: file('typo.yaml', 'chat:\n  modle: x\n') }, 'modle'],
  [['up'], { SHIRABE_CONFIG: join(folder, 'absent.yaml') }, 'absent.yaml'],
  [['up'], { SHIRABE_DATABASE_URL: 'mysql://db/shirabe' }, 'SHIRABE_DATABASE_URL'],
  [['up'], { SHIRABE_DATABASE_URL: `postgres://127.0.0.1:${await freePort()}/shirabe` }, 'ECONNREFUSED'],
  [['serve', 'rag', '--name', 'a.b'], {}, '--name'],
  [['serve', 'rag', '--name', 'legal', '--store', 'qdrant'], {}, 'SHIRABE_QDRANT_URL'],
  [['remove', 'research', 'a.md', '--all'], {}, '--all alone'],
  [['serve', 'gateway'], {}, 'SHIRABE_NATS_URL'],
  [['add', 'research', join(folder, 'absent')], {}, 'absent'],
])('%j with %j stops with a message that names %s', async (args, env, cause) => {
  const { code, stderr } = await shirabe(args, { SHIRABE_HOME: join(folder, 'refused'), ...env });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^shirabe: .*\n$/);
  expect(stderr).toContain(cause);
});
