import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually, scratchFolder, startEmbeddingServer } from '@shirabe/testing';
import { ADMIN_KEY, form } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';
import { launch, shirabe } from './harness/process.ts';

const scratch = scratchFolder();
let embeddings;
beforeAll(async () => void (embeddings = await startEmbeddingServer()));
afterAll(() => embeddings.close());
const { api } = deploy('one process', () => ({
  config: { embedding: { model: 'words', base_url: embeddings.url } },
}));
const remote = (url = api.url()) => ({ SHIRABE_URL: url, SHIRABE_KEY: ADMIN_KEY });
const json = async (...args) => JSON.parse((await shirabe([...args, '--json'], remote())).stdout);

test('a sync says why its job waits, and after a cancel the job is retried with no new upload', async () => {
  await api.collection('slow');
  await api.add('slow', [{ id: 'first', text: 'The model is loaded.' }]);
  const folder = join(scratch, 'slow');
  mkdirSync(folder);
  writeFileSync(join(folder, 'pump.md'), 'The pump runs at 40 hertz.');
  embeddings.script = () => ({ status: 429, headers: { 'retry-after': '1' } });

  const waiting = [launch(['sync', 'slow', folder], remote())];
  await eventually(() => expect(waiting[0].output.stderr).toMatch(/Waiting\. .*429/));
  // A second sync waits for the write that is queued, and sends none of its own.
  waiting.push(launch(['sync', 'slow', folder], remote()));
  await eventually(() => expect(waiting[1].output.stderr).toContain('Waiting'));
  const { items } = await json('jobs', '--status', 'running', '--collection', 'slow');
  expect(items).toMatchObject([{ kind: 'ingest', total: 1 }]);
  const [{ id }] = items;
  await api.expect(409, 'POST', `/v1/jobs/${id}/retry`);

  expect(await json('jobs', id, '--cancel')).toMatchObject({ status: 'cancelled', error: null });
  for (const { ended } of waiting)
    expect(await ended).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/0 added.*0 unchanged[^]*--retry/),
    });
  expect((await api.get('/v1/collections/slow/sources')).items).toMatchObject([
    { status: 'failed', last_success_at: null },
  ]);

  embeddings.script = () => undefined;
  expect(await api.found('hertz', { collections: ['slow'] })).not.toContain('slow/pump.md');
  expect(await json('jobs', '--retry', id)).toMatchObject({ id, status: 'done', completed: 1 });
  expect(await api.found('hertz', { collections: ['slow'] })).toContain('slow/pump.md');
  await api.expect(409, 'POST', `/v1/jobs/${id}/cancel`);
  expect((await api.get('/v1/jobs?collection=research')).items).toEqual([]);
  await api.expect(400, 'GET', '/v1/jobs?status=stuck');
});

test("a file that failed for its encoding is read on a retry, once the collection's is set", async () => {
  await api.collection('old');
  const job = await api.add('old', form({ 'a.txt': Buffer.from('93fa967b8cea', 'hex'), 'b.txt': 'Fine.' }));
  expect(job).toMatchObject({ completed: 1, failures: [{ code: 'unknown_encoding' }] });
  await api.expect(200, 'PATCH', '/v1/collections/old', { encoding: 'shift_jis' });
  await api.expect(202, 'POST', `/v1/jobs/${job.id}/retry`);
  expect(await api.finished(job.id)).toMatchObject({ total: 2, completed: 2, unchanged: 0, failures: [] });
  expect((await api.get('/v1/collections/old/documents')).items).toMatchObject([
    { version: 1 },
    { version: 1 },
  ]);
});

test('a command waits out a 429 or a 503 for as long as it is asked to', async () => {
  const later = new Date(Date.now() + 1000).toUTCString();
  const refusals = [
    [429, '1'],
    [503, later],
  ] as [number, string][];
  const proxy = createServer(async ({ url }, response) => {
    const [status, after] = refusals.shift() ?? [];
    if (status) response.writeHead(status, { 'retry-after': after }).end();
    else response.end(await (await api.fetch('GET', url)).text());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const { code, stdout, stderr } = await shirabe(['collections'], remote(url)).finally(() => proxy.close());
  expect([code, refusals]).toEqual([0, []]);
  expect(stdout).toContain('research');
  expect(stderr).toContain('429');
});

test('search and ask filter on metadata and dates from the command line', async () => {
  await api.collection('rates');
  const rate = (id, team, modified_at, times) => ({
    ...{ id, modified_at, metadata: { team } },
    text: `A failed charge is retried ${times} times.`,
  });
  await api.add('rates', [
    rate('old', 'billing', '2023-01-01', 3),
    rate('new', 'billing', '2025-01-01', 5),
    rate('other', 'sales', '2025-01-01', 9),
  ]);
  const filter = (dates) => [
    '-c',
    'rates',
    '--filter',
    JSON.stringify({ metadata: { team: 'billing' }, ...dates }),
  ];
  const [{ hits }, { citations }] = await Promise.all([
    json('search', 'failed charge', ...filter({ modified_before: '2024-01-01' })),
    json('ask', 'How many times is a failed charge retried?', ...filter({ modified_after: '2024-01-01' })),
  ]);
  expect(hits).toMatchObject([{ document_id: 'old' }]);
  expect(citations).toMatchObject([{ document_id: 'new' }]);
});
