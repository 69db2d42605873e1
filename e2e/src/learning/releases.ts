import { beforeAll, expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { withKey } from '../access/callers.ts';
import { documentPath, type Api } from '../harness/api.ts';
import { addPlant, known, machines, optimize, PLANT, questions, teach } from './scene.ts';

const ALL = machines.map(({ id }) => id);

/** From feedback to a live release and back. It leaves the defaults live. */
export function releases(api: Api) {
  const [{ question }] = questions;
  const rollBack = (status = 200) => api.expect(status, 'POST', '/v1/releases/rollback');
  let taught, before, release;
  beforeAll(async () => {
    await addPlant(api);
    before = await known(api);
    taught = await teach(api);
  });

  test('a release that passes shows its evidence and changes, and waits for an admin', async () => {
    const { outcome, release_id, model_calls } = await optimize(api);
    expect({ outcome, model_calls }).toEqual({ outcome: 'passed', model_calls: 0 });
    const { items } = await api.get('/v1/releases');
    expect(items).toMatchObject([
      { id: release_id, number: 1, passed: true, active: false, changes: { wording: 40 }, erased: 0 },
      { id: 'defaults', active: true },
    ]);
    [release] = items;
    expect(release.evidence.gains[0]).toMatchObject({ name: 'wordings', passed: true });
    expect(release.evidence.gains[0].low).toBeGreaterThan(0);
    expect(release.evidence.guards.map(({ name, questions }) => [name, questions >= 10])).toEqual([
      ['grounding', true],
      ['abstention', true],
    ]);
    const first = await api.get('/v1/releases/1/changes?kind=wording&limit=30');
    const second = await api.get(`/v1/releases/1/changes?kind=wording&cursor=${first.next_cursor}`);
    const changes = [...first.items, ...second.items];
    expect(changes).toHaveLength(40);
    expect(changes.find(({ change }) => change.question === question)).toMatchObject({
      change: { collection: PLANT, document_id: 'centrifuge' },
      sources: [taught[0].run_id],
    });
    expect(await known(api)).toEqual(before);
  });

  test('once it is live, new wordings find their documents, and a rated question is answered from its own', async () => {
    expect(before.length).toBeLessThan(5);
    expect(taught[0]).toMatchObject({ status: 'abstained', release_id: 'defaults' });
    const live = await api.expect(200, 'POST', `/v1/releases/${release.id}/activate`);
    expect(live).toMatchObject({ active: true, activated_by: 'admin' });

    expect(await known(api)).toEqual(ALL);
    const run = await api.ask(question);
    expect(run).toMatchObject({
      answer: 'The centrifuge rotor is balanced every 30 days [1].',
      release_id: release.id,
      models: [{ role: 'embedding', name: expect.stringContaining('MiniLM') }],
    });
    expect(run.route.collections[0]).toBe(PLANT);
    expect((await api.ask('How often is the blue walrus balanced?')).answer).toBe(run.answer);
    expect((await api.ask('What is the green walrus salary?')).status).toBe('abstained');
  });

  test("a learned hit still has to pass the filter and the caller's groups", async () => {
    const filter = { metadata: { machine: 'loom' } };
    expect(await api.found(question, { filter })).toEqual(['loom']);
    const reader = await withKey(api, 'reader');
    expect(await reader.found(question, { k: 1 })).toEqual(['centrifuge']);
    await api.expect(200, 'PATCH', documentPath(PLANT, 'centrifuge'), { groups: ['lab'] });
    expect(await reader.found(question)).not.toContain('centrifuge');
    expect((await reader.ask(question)).status).toBe('abstained');
    expect(await api.found(question, { k: 1 })).toEqual(['centrifuge']);
  });

  test('the same feedback is not a test twice, however often it is given', async () => {
    await teach(api, questions.slice(0, 14));
    expect(await optimize(api)).toMatchObject({ outcome: 'too_little_feedback', release_id: null });
  });

  test('what was learned goes with its thread or its document', async () => {
    await api.expect(204, 'DELETE', `/v1/threads/${taught[1].thread_id}`);
    await api.expect(204, 'DELETE', documentPath(PLANT, 'loom'));
    await eventually(async () => expect((await api.get('/v1/releases/1')).erased).toBe(5));
    const changes = JSON.stringify(await api.get('/v1/releases/1/changes'));
    expect(changes).not.toContain('octopus');
    expect(changes).not.toContain(questions[1].question);
    expect(changes).toContain(questions[2].question);
  });

  test('one call rolls back, and the audit log has both changes', async () => {
    expect(await rollBack()).toMatchObject({ id: 'defaults', active: true });
    expect(await api.ask(question)).toMatchObject({ status: 'abstained', release_id: 'defaults' });
    expect((await rollBack(409)).detail).toContain('nothing to roll back');
    const { items } = await api.get('/v1/audit?kind=change');
    expect(items.map(({ action }) => action)).toEqual(
      expect.arrayContaining(['POST /v1/releases/rollback', `POST /v1/releases/${release.id}/activate`]),
    );
    await api.expect(204, 'DELETE', `/v1/collections/${PLANT}`);
  });
}
