import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { withKey } from './access/callers.ts';
import { deploy } from './harness/deployment.ts';
import { addPlant, correct, known, machines, optimize, questions, teach } from './learning/scene.ts';

// services.spec.ts follows a release from feedback to rollback, with the embedding model and on every store.

const config = { embedding: { model: 'none' } };
const deployment = deploy('one process', () => ({ config }));
const { api } = deployment;
const forget = (caller, runs) =>
  Promise.all(runs.map(({ thread_id }) => caller.expect(204, 'DELETE', `/v1/threads/${thread_id}`)));

beforeAll(() => addPlant(api));

test('with no feedback, the job ends and says what it needs', async () => {
  const { job_id } = await api.expect(202, 'POST', '/v1/optimizations');
  expect(await api.finished(job_id)).toMatchObject({
    kind: 'optimize',
    warnings: [{ code: 'too_little_feedback', detail: expect.stringContaining('12 different questions') }],
  });
  expect((await api.expect(400, 'POST', '/v1/optimizations', { model_calls: -1 })).detail).toContain(
    'model_calls',
  );
  await api.expect(404, 'POST', '/v1/releases/7/activate');
});

test("one reader's ratings can't make a release, and only an admin can start or see one", async () => {
  const reader = await withKey(api, 'reader');
  const runs = await teach(reader);
  await reader.expect(403, 'POST', '/v1/optimizations', {});
  await reader.expect(403, 'GET', '/v1/releases');
  expect((await optimize(api, { activate: true })).detail).toContain('30 ratings did not count');
  await forget(reader, runs);
});

test('feedback that contradicts itself is rejected, and an admin cannot activate that', async () => {
  const runs = await Promise.all(
    questions.map(({ question }, at) =>
      correct(api, question, machines[(at + 3 * Math.floor(at / 10)) % 10].id),
    ),
  );
  // By keyword alone nothing is found for a nickname, and each of its questions names another machine.
  expect(await optimize(api, { activate: true })).toMatchObject({ outcome: 'rejected' });
  expect((await api.expect(409, 'POST', '/v1/releases/1/activate')).detail).toContain(
    'No gain is clear of chance',
  );
  expect(await known(api)).toEqual([]);
  await forget(api, runs);
});

test('an optimisation outlives a crash, and a second request joins it', async () => {
  await teach(api);
  const start = (body) => api.expect(202, 'POST', '/v1/optimizations', body);
  const [first, second] = await Promise.all([start({}), start({ activate: true })]);
  await deployment.stop('evaluator', 'SIGKILL');
  expect(second).toEqual(first);

  await deployment.resume('evaluator');
  await api.finished(first.job_id);
  const { outcome, release_id } = await api.get(`/v1/optimizations/${first.job_id}`);
  expect(outcome).toBe('activated');
  expect(await known(api)).toHaveLength(10);
  expect((await api.ask('How often is the old dragon relaid?')).answer).toContain('every 2 years');
  expect((await api.ask('How often is the old dragon repainted?')).status).toBe('abstained');
  expect((await api.get('/v1/audit?limit=1')).items).toMatchObject([
    { action: `POST /v1/releases/${release_id}/activate`, subject: 'admin', details: first },
  ]);
});

test('the command shows a release, and a backup keeps it live', async () => {
  const { stdout } = await deployment.command('releases', 'show', '2');
  expect(stdout).toMatch(/2 {2}live .* 40 wordings/);
  expect(stdout).toMatch(/^wordings +20 +0\.000 .* passed$/m);

  const file = join(deployment.home, 'backup');
  expect(await deployment.command('backup', file)).toMatchObject({ code: 0 });
  expect((await deployment.command('releases', 'rollback')).stdout).toBe('The defaults are live.\n');
  await deployment.stop('gateway');
  expect(await deployment.command('restore', file, '--replace')).toMatchObject({ code: 0 });
  await deployment.start({ config: { ...config, learning: { every_hours: 0.0003, new_ratings: 3 } } });
  expect(await known(api)).toHaveLength(10);
});

test('the schedule starts the optimiser once there are enough new ratings', async () => {
  const jobs = async () => (await api.get('/v1/jobs')).items.filter(({ kind }) => kind === 'optimize');
  const { length } = await jobs();
  for (const thing of ['kettle', 'ladder', 'broom']) await correct(api, `Where is the ${thing}?`, 'loom');
  await eventually(async () => expect((await jobs()).length).toBeGreaterThan(length));
});
