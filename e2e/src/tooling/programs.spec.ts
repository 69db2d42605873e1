import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { connect } from '@nats-io/transport-node';
import pg from 'pg';
import {
  describeWith,
  eventually,
  natsServer,
  postgresServer,
  scratchFolder,
  startNats,
  startPostgres,
} from '@shirabe/testing';

function runSuiteWithoutItsProgram(required: string) {
  const folder = mkdtempSync(join(tmpdir(), 'shirabe-programs-'));
  try {
    writeFileSync(
      join(folder, 'absent.spec.ts'),
      `import { describeWith } from ${JSON.stringify(resolve('libs/testing/src/programs.ts'))};
       describeWith({ command: 'no-such-program', install: 'make it' }, 'a suite', () => test('runs', () => {}));`,
    );
    const args = ['--experimental-vm-modules', 'node_modules/jest/bin/jest.js', '--roots', folder];
    const env = { ...process.env, TEST_REQUIRE_PROGRAMS: required };
    return spawnSync(process.execPath, args, { env, encoding: 'utf8' });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test('a suite whose program is missing is skipped, saying what installs it', () => {
  expect(runSuiteWithoutItsProgram('')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(
      'SKIPPED "a suite": no-such-program is not installed. Install it with: make it',
    ),
  });
});

test('it fails instead when programs are required', () => {
  expect(runSuiteWithoutItsProgram('1')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Install it with: make it'),
  });
});

describeWith(natsServer, "the tests' NATS server", () => {
  const leftovers = scratchFolder();

  test('listens on loopback until it is stopped', async () => {
    const { url, stop } = await startNats();
    try {
      const client = await connect({ servers: url });
      expect(client.info?.host).toBe('127.0.0.1');
      await client.close();
    } finally {
      await stop();
    }
    await expect(connect({ servers: url })).rejects.toThrow('refused');
  });

  test.each([
    ['forgets it', ''],
    ['is killed', "process.kill(process.pid, 'SIGKILL');"],
  ])('does not outlive a test run that %s', async (_, ending) => {
    const script = `import { startNats } from '@shirabe/testing'; console.log((await startNats()).url); ${ending}`;
    const env = { ...process.env, TMPDIR: leftovers };
    const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      env,
      encoding: 'utf8',
    });
    expect(stdout).toMatch(/^nats:/);
    const visit = () => connect({ servers: stdout.trim() }).then((client) => client.close());
    await eventually(() => expect(visit()).rejects.toThrow('refused'));
  });
});

describeWith(postgresServer, "the tests' PostgreSQL server", () => {
  async function ask(url: string, text: string) {
    const client = new pg.Client(url);
    await client.connect();
    return client.query(text).finally(() => client.end());
  }

  test('sorts by a locale, and keeps its data over a restart unless it is wiped', async () => {
    const server = await startPostgres();
    const url = await server.createDatabase();
    await ask(url, "create table words as select unnest(array['B', 'a']) as word");
    await server.pause();
    await server.resume();
    expect((await ask(url, 'select word from words order by word')).rows).toEqual([
      { word: 'a' },
      { word: 'B' },
    ]);
    await server.resume({ wipe: true });
    await expect(ask(url, 'select 1')).rejects.toThrow('does not exist');
    await server.stop();
  });
});
