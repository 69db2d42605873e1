import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from '@jest/globals';
import { eventually, scratchFolder } from '@shirabe/testing';
import { form, type Api } from './harness/api.ts';
import { Deployment } from './harness/deployment.ts';
import { shirabe } from './harness/process.ts';
import { describeCluster, startCluster } from './harness/servers.ts';

// e2e/stored has a database that each released schema wrote, and what that release's API said of it.
const stored = (name) => readFileSync(new URL(`../stored/${name}`, import.meta.url));

const folder = scratchFolder();
const at = (name) => join(folder, name);
const laptop = new Deployment('one process', scratchFolder());
afterAll(() => laptop.close());

async function expectWhole(api: Api, schema = '001-first-schema') {
  const byMeaning = await eventually(async () => {
    const reply = await api.search('doctors driving cars', { k: 1, filter: { metadata: { year: 2025 } } });
    expect(reply.degraded).toEqual([]);
    return reply;
  });
  expect(byMeaning.hits).toMatchObject([{ document_id: 'fleet' }]);
  const said = JSON.parse(stored(`${schema}.json`).toString());
  for (const [path, reply] of Object.entries(said)) {
    const { items, ...now } = await api.get(path);
    // Later work is listed first.
    expect({ ...now, ...(items && { items: items.slice(-reply.items.length) }) }).toMatchObject(reply);
  }
  expect(await api.found('バックアップ', { k: 1 })).toEqual(['handbook/バックアップ.txt']);
  const original = await api.fetch('GET', '/v1/collections/development/documents/handbook%2Fpumps.md/file');
  expect(await original.text()).toContain('## Seals');
}

describe('what the first release stored', () => {
  test('can be backed up as it is, without being changed', async () => {
    const database = gunzipSync(stored('001-first-schema.db.gz'));
    writeFileSync(join(laptop.home, 'shirabe.db'), database);
    const { stdout } = await shirabe(['backup', at('first'), '--json'], { SHIRABE_HOME: laptop.home });
    expect(JSON.parse(stdout)).toEqual({ collections: 3, documents: 3, runs: 1 });
    expect(statSync(at('first')).mode & 0o077).toBe(0);
    expect(readFileSync(join(laptop.home, 'shirabe.db')).equals(database)).toBe(true);
  });

  test('opens whole, and its thread goes on', async () => {
    await laptop.start();
    await expectWhole(laptop.api);
    const run = await laptop.api.ask('How often is it replaced?', { thread_id: 'pumps' });
    expect(run.answer).toBe('The pump seal is replaced every 90 days [1].');
  });
});

test('what the second release stored opens whole, and its thread goes on', async () => {
  const second = new Deployment('one process', join(folder, 'second-release'));
  mkdirSync(second.home);
  writeFileSync(join(second.home, 'shirabe.db'), gunzipSync(stored('003-sync-and-retry.db.gz')));
  try {
    await second.start();
    const { api } = second;
    await expectWhole(api, '003-sync-and-retry');
    expect((await api.get('/v1/threads/kiln')).messages).toHaveLength(6);
    const run = await api.ask('How many hours does the kiln cool?', { thread_id: 'kiln' });
    expect(run.answer).toContain('18 hours');
  } finally {
    await second.close();
  }
});

test.each([
  ['a file that is cut short', () => readFileSync(at('first')).subarray(0, 100_000), 'malformed'],
  ['a copy of a live database', () => gunzipSync(stored('001-first-schema.db.gz')), 'did not write it'],
  ['any other file', () => 'Some notes.'.repeat(100), 'not a database'],
])('restore refuses %s', async (_, content, cause) => {
  writeFileSync(at('bad'), content());
  const refused = await shirabe(['restore', at('bad')], { SHIRABE_HOME: at('unused') });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});

test('backup replaces no file, and restore no running SQLite install', async () => {
  expect((await laptop.command('backup', at('first'))).stderr).toContain('exists');
  expect((await laptop.command('restore', at('first'), '--replace')).stderr).toContain('Stop it first');
});

describeCluster('a backup', () => {
  const cluster = new Deployment('one process', scratchFolder());
  let stores;
  afterAll(async () => {
    await cluster.close();
    await Promise.all(Object.values(stores.servers).map((server) => server.stop()));
  });

  test('of an earlier release goes into PostgreSQL, Qdrant and Chroma while they serve', async () => {
    stores = await startCluster();
    await cluster.start({ env: stores.env });
    await cluster.api.add('research', [{ id: 'replaced', text: 'A doctor drives a car.' }]);
    expect((await cluster.command('restore', at('first'))).stderr).toContain('--replace');

    const elsewhere = { ...cluster.env, SHIRABE_HOME: at('elsewhere') };
    expect((await shirabe(['reindex'], elsewhere)).stderr).toContain('Other Shirabe processes');

    let isRestoring = true;
    const asking = (async () => {
      while (isRestoring) await cluster.api.fetch('POST', '/v1/ask', { question: 'Hello' });
    })();
    const restored = await cluster.command('restore', at('first'), '--replace');
    isRestoring = false;
    await asking;
    expect(restored).toMatchObject({ code: 0 });
    await expectWhole(cluster.api);
    expect(await cluster.api.found('doctor')).not.toContain('replaced');
    expect((await cluster.api.get('/v1/collections/lab')).vectors).toMatchObject({
      store: 'qdrant',
      status: 'ready',
    });
  });

  test('of those goes back to SQLite, with what was added since', async () => {
    await cluster.api.add('lab', form({ 'added.txt': 'The kettle is descaled monthly.' }));
    await cluster.api.expect(204, 'DELETE', '/v1/collections/lab/documents/added.txt');
    const { run_id } = await cluster.api.ask('When is the pump seal replaced?');
    expect(await cluster.command('backup', at('second'))).toMatchObject({ code: 0 });

    await laptop.stop('gateway');
    expect(await laptop.command('restore', at('second'), '--replace')).toMatchObject({ code: 0 });
    await laptop.start();
    await expectWhole(laptop.api);
    expect(await laptop.api.get(`/v1/runs/${run_id}`)).toEqual(await cluster.api.get(`/v1/runs/${run_id}`));
    expect(await laptop.api.add('lab', [{ id: 'new', text: 'Writing goes on.' }])).toMatchObject({
      completed: 1,
    });
  });
});
