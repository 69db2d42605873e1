import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually, startChatServer } from '@shirabe/testing';
import { ADMIN_KEY } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';
import { addCorpus, QUESTION, RETRIES } from './suite/corpus.ts';

let model;
let gate;
beforeAll(async () => {
  model = await startChatServer(() => gate.promise.then(() => RETRIES));
});
afterAll(() => model.close());
const deployment = deploy('one process', () => ({
  env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: model.url },
  config: { overload: { requests: 6, running_runs: 6, waiting_runs: 8, upload_megabytes: 1 } },
}));
const { api } = deployment;
beforeAll(() => addCorpus(api));

async function expectRefusal(response, setting) {
  expect(await response.json()).toMatchObject({
    status: 503,
    code: 'overloaded',
    detail: expect.stringContaining(`overload.${setting}`),
  });
  expect(response.headers.get('retry-after')).toMatch(/^\d+$/);
}

test('requests past the bound are refused, while the probes answer and those that were let in finish', async () => {
  gate = Promise.withResolvers();
  const admitted = Array.from({ length: 6 }, () => api.ask(QUESTION));
  await eventually(() => expect(model.requests).toHaveLength(6));
  for (const response of await Promise.all(
    Array.from({ length: 50 }, () => api.fetch('POST', '/v1/ask', { question: QUESTION })),
  ))
    await expectRefusal(response, 'requests');
  expect((await fetch(`${deployment.urlOf('gateway')}/readyz`)).status).toBe(200);

  gate.resolve();
  for (const run of await Promise.all(admitted)) expect(run.answer).toBe(RETRIES);
  expect((await api.get('/v1/runs')).items).toHaveLength(6);
});

test('runs in the background do not pile up without end', async () => {
  gate = Promise.withResolvers();
  model.requests.length = 0;
  const start = () => api.expect(202, 'POST', '/v1/ask', { question: QUESTION, background: true });
  const runs = [];
  while (runs.length < 6) runs.push(await start());
  await eventually(() => expect(model.requests).toHaveLength(6));
  while (runs.length < 6 + 8) runs.push(await start());
  await expectRefusal(
    await api.fetch('POST', '/v1/ask', { question: QUESTION, background: true }),
    'waiting_runs',
  );

  gate.resolve();
  for (const { run_id } of runs) expect((await api.ended(run_id)).answer).toBe(RETRIES);
});

test('an upload is refused while others fill the memory for them, and let in once they are gone', async () => {
  const path = '/v1/collections/research/documents';
  const headers = {
    authorization: `Bearer ${ADMIN_KEY}`,
    'content-type': 'application/json',
    'content-length': 2 ** 21,
    expect: '100-continue',
  };
  const slow = request(deployment.urlOf('gateway') + path, { method: 'POST', headers }).on(
    'error',
    () => undefined,
  );
  await once(slow, 'continue');
  const documents = [{ id: 'note', text: 'A note.' }];
  await expectRefusal(await api.fetch('POST', path, { documents }), 'upload_megabytes');
  expect(await api.found('aerogel')).toContain('barriers');

  slow.destroy();
  await eventually(() => api.send('research', documents));
});
