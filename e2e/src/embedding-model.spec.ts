import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { EmbeddingSettings } from '@shirabe/contracts';
import { createEmbedder } from '@shirabe/models';
import { eventually, freePort, scratchFolder } from '@shirabe/testing';
import envPaths from 'env-paths';
import { deploy } from './harness/deployment.ts';
import { addCorpus } from './suite/corpus.ts';

const cache = join(envPaths('shirabe', { suffix: '' }).cache, 'models');
const emptyCache = scratchFolder();
const port = await freePort();
const { api } = deploy('one process', () => ({
  env: { SHIRABE_CACHE: emptyCache, HF_ENDPOINT: `http://127.0.0.1:${port}` },
}));
const mirror = createServer((request, response) =>
  response.end(readFileSync(join(folder, request.url.split('/resolve/main/')[1]))),
);
let folder;

beforeAll(async () => {
  const embedder = createEmbedder(EmbeddingSettings.parse({}), { cache });
  folder = join((await embedder.settled()).model.tokenizer.json, '..');
  await embedder.close();
});
afterAll(() => mirror.close());

test('with no embedding model Shirabe answers by keyword and says so, then fills in the vectors once a mirror is up', async () => {
  await addCorpus(api);
  expect(await api.ask('How many times is a failed charge retried?')).toMatchObject({
    answer: 'A failed charge is retried 5 times [1].',
    degraded: [{ component: 'embedding_model', code: 'unavailable' }],
  });
  expect((await api.ask('What is our parental leave policy?')).status).toBe('abstained');
  expect(await api.found('doctors driving cars')).toEqual([]);
  expect((await api.get('/v1/health')).services.at(-1)).toMatchObject({
    status: 'degraded',
    parts: [{ status: 'ready' }, { kind: 'embedding', status: 'unavailable' }, { status: 'off' }],
  });

  await once(mirror.listen(port, '127.0.0.1'), 'listening');
  await eventually(async () => expect((await api.search('doctors driving cars')).degraded).toEqual([]));
  expect((await api.found('doctors driving cars'))[0]).toBe('vehicles');
});
