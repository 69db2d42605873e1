import { statSync, writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { openDatabase } from '@shirabe/database';
import { eventually } from '@shirabe/testing';
import { withKey } from '../access/callers.ts';
import { documentPath, type Api } from '../harness/api.ts';
import { shirabe } from '../harness/process.ts';
import { QUESTION } from '../suite/corpus.ts';
import { SALARY, type Scene } from './scene.ts';

const billing = { collection: 'development', document_id: 'runbooks/billing.md' };
const queue = { collection: 'development', document_id: 'runbooks/queue.md' };
const bands = { collection: 'people', document_id: 'bands' };

const rate = (as: Api, run_id: string, more = {}, status = 201) =>
  as.expect(status, 'POST', '/v1/feedback', { run_id, rating: 'down', ...more });
const listed = async (as: Api) => (await as.get('/v1/feedback')).items;

export function feedback({ api, deployment, model }: Scene) {
  async function stored(run_id: string) {
    const db = openDatabase({
      databasePath: `${deployment.home}/shirabe.db`,
      databaseUrl: deployment.env.SHIRABE_DATABASE_URL,
    });
    const rows = (table: 'feedback' | 'feedback_sources') =>
      db.selectFrom(table).selectAll().where('run_id', '=', run_id).execute();
    return (
      await Promise.all([rows('feedback'), rows('feedback_sources')]).finally(() => db.destroy())
    ).flat();
  }

  test('a rating is kept with the standalone question, the caller, the route and the document versions', async () => {
    const reader = await withKey(api, 'reader', { groups: ['ops'] });
    const { thread_id } = await reader.ask(QUESTION);
    const { script } = model;
    model.script = (asked) => (asked.schemaName ? JSON.stringify({ question: QUESTION }) : script(asked));
    const { run_id, route } = await reader.ask('How often was that?', { thread_id });
    const given = await rate(reader, run_id, { correction: 'Six times.', documents: [queue, queue] });
    expect(given).toMatchObject({
      question: QUESTION,
      subject: reader.subject,
      correction: 'Six times.',
      collections: route.collections,
      cited: [{ ...billing, version: 1 }],
      documents: [{ ...queue, version: 1 }],
    });
    expect(await listed(reader)).toEqual([given]);
    expect((await stored(run_id))[0]).toMatchObject({ role: 'reader', caller_groups: '["ops"]' });
  });

  test('a second rating replaces the first, and the list is paged newest first', async () => {
    const reader = await withKey(api, 'reader');
    const [first, second] = [await reader.ask(QUESTION), await reader.ask('Hello')];
    await Promise.all(
      [1, 2, 3].map(() => rate(reader, first.run_id, { correction: 'No.', documents: [queue] })),
    );
    await rate(reader, second.run_id);
    await rate(reader, first.run_id, { rating: 'up' });
    const page = await reader.get('/v1/feedback?limit=1');
    expect(page.items).toMatchObject([
      { run_id: first.run_id, rating: 'up', correction: null, documents: [] },
    ]);
    expect(await reader.get(`/v1/feedback?cursor=${page.next_cursor}`)).toMatchObject({
      items: [{ run_id: second.run_id }],
      next_cursor: null,
    });
  });

  test('only its maker rates a run, naming only what they may read, and only an admin sees it too', async () => {
    const [maker, other] = [await withKey(api, 'reader'), await withKey(api, 'writer')];
    const { run_id } = await maker.ask(QUESTION);
    for (const stranger of [other, api]) await rate(stranger, run_id, {}, 404);
    await api.add('development', [{ id: 'closed', text: 'Only the board reads this.', groups: ['board'] }]);
    for (const named of [bands, { ...queue, document_id: 'closed' }, { ...queue, document_id: 'none' }])
      await rate(maker, run_id, { documents: [named] }, 404);
    expect(await stored(run_id)).toEqual([]);
    await rate(maker, run_id);
    expect(await listed(other)).toEqual([]);
    expect((await listed(api))[0].run_id).toBe(run_id);
  });

  test('the export is a set that `eval` reads, of the ratings that say what was right', async () => {
    const reader = await withKey(api, 'reader');
    const asked = [QUESTION, `${QUESTION} Be exact.`, 'Who won the curling final?', `${QUESTION} Again.`];
    const { script } = model;
    model.script = (call) => (call.schemaName ? '{"collections":[],"queries":[]}' : script(call));
    const [good, corrected, unanswerable, bare] = await Promise.all(asked.map((one) => reader.ask(one)));
    // Where web search is set up, it is offered first.
    if (unanswerable.pending) {
      const rejection = { pending_id: unanswerable.pending.id, decision: 'reject' };
      await reader.expect(200, 'POST', `/v1/runs/${unanswerable.run_id}/resume`, rejection);
    }
    await rate(reader, good.run_id, { rating: 'up' });
    await rate(reader, corrected.run_id, { correction: 'Six times.', documents: [queue] });
    await rate(reader, unanswerable.run_id, { rating: 'up' });
    await rate(reader, bare.run_id);

    const file = `${deployment.home}/rated.jsonl`;
    const command = (...args) =>
      shirabe(args, { ...deployment.env, SHIRABE_URL: api.url(), SHIRABE_KEY: reader.bearer });
    writeFileSync(file, 'An earlier file that anyone may read. '.repeat(100), { mode: 0o644 });
    expect((await command('feedback', '--export', file)).stdout).toContain('3 questions from 4 ratings');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const { rows } = JSON.parse((await command('eval', file, '--json')).stdout);
    expect(rows).toMatchObject([
      { id: unanswerable.run_id, expected: { documents: [], answerable: false }, scores: { abstained: 1 } },
      { id: corrected.run_id, expected: { documents: [queue.document_id], answers: ['Six times.'] } },
      { id: good.run_id, expected: { documents: [billing.document_id], answerable: true } },
    ]);
  });

  test('a run that is still going is not rated', async () => {
    model.script = () => ({ hang: true });
    const { run_id } = await api.expect(202, 'POST', '/v1/ask', { question: QUESTION, background: true });
    expect((await rate(api, run_id, {}, 409)).detail).toContain('once it has ended');
    await api.expect(200, 'POST', `/v1/runs/${run_id}/cancel`);
  });

  test("someone who leaves a group loses the feedback that rests on the group's documents", async () => {
    const member = await withKey(api, 'reader', { groups: ['hr'] });
    const leaver = await withKey(api, 'reader', { subject: member.subject });
    model.script = () => `${SALARY} [1]`;
    const cites = await member.ask('What is the salary band for a staff engineer?');
    await rate(member, cites.run_id);
    await rate(member, (await member.ask('Hello')).run_id, { documents: [bands] });
    expect(await listed(member)).toHaveLength(2);
    expect(await listed(leaver)).toEqual([]);
    await rate(leaver, cites.run_id, {}, 409);
  });

  test('deleting a document purges the feedback that cited or named it, and no other', async () => {
    await api.add('research', [{ id: 'vault', text: 'The vault passphrase is quokka.' }]);
    model.script = () => 'The vault passphrase is quokka [1].';
    const ids = [];
    for (const question of ['What is the vault passphrase?', 'Hello', 'Hi'])
      ids.push((await api.ask(question)).run_id);
    const [cites, names, unrelated] = ids;
    await rate(api, cites);
    await rate(api, names, {
      correction: 'quokka',
      documents: [{ collection: 'research', document_id: 'vault' }],
    });
    await rate(api, unrelated, { documents: [queue] });

    await api.expect(204, 'DELETE', documentPath('research', 'vault'));
    expect(JSON.stringify(await listed(api))).not.toMatch(/vault|quokka/);
    await eventually(async () => expect([...(await stored(cites)), ...(await stored(names))]).toEqual([]));
    expect(await stored(unrelated)).toHaveLength(2);
  });

  test('deleting a thread deletes the feedback on its runs', async () => {
    const { run_id, thread_id } = await api.ask(QUESTION);
    await rate(api, run_id);
    await api.expect(204, 'DELETE', `/v1/threads/${thread_id}`);
    expect(await stored(run_id)).toEqual([]);
  });
}
