import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { withKey } from '../access/callers.ts';
import { documentPath, serverSentEvents, type Api } from '../harness/api.ts';
import { QUESTION, QUOTE } from '../suite/corpus.ts';

const ROLLBACK = 'How do I roll back a deployment?';

export async function checkpointAfter(api: Api, { thread_id, run_id }, node: string): Promise<string> {
  const { checkpoints } = await api.get(`/v1/threads/${thread_id}/history`);
  return checkpoints.find((one) => one.node === node && one.run_id === run_id).checkpoint_id;
}

export async function fork(api: Api, run, node: string, values?: object, status = 200) {
  const checkpoint_id = await checkpointAfter(api, run, node);
  return api.expect(status, 'POST', `/v1/threads/${run.thread_id}/fork`, { checkpoint_id, values });
}

/** Threads and time travel, on the corpus and with no chat model. */
export function conversations(api: Api) {
  const said = async ({ thread_id }, as = api) =>
    (await as.get(`/v1/threads/${thread_id}`)).messages.map(({ content }) => content);

  test("threads are listed by their last use, read in pages and deleted, and are their maker's alone", async () => {
    const ann = await withKey(api, 'reader');
    const first = await ann.ask(QUESTION, { thread_id: 'my thread/1' });
    const other = await ann.ask('Hello');
    const last = await ann.ask(ROLLBACK, { thread_id: first.thread_id });
    const page = await ann.get('/v1/threads?limit=1');
    expect(page.items).toMatchObject([
      { thread_id: 'my thread/1', title: QUESTION, last_run_id: last.run_id },
    ]);
    expect(await ann.get(`/v1/threads?cursor=${page.next_cursor}`)).toMatchObject({
      items: [{ thread_id: other.thread_id }],
      next_cursor: null,
    });

    const path = '/v1/threads/my%20thread%2F1';
    const { next_cursor } = await ann.get(`${path}?limit=1`);
    expect((await ann.get(`${path}?cursor=${next_cursor}`)).messages).toMatchObject([
      { role: 'user', content: QUESTION },
      { role: 'assistant', content: QUOTE },
    ]);
    const { checkpoints } = await ann.get(`${path}/history`);
    const newest = await ann.get(`${path}/history?limit=9`);
    const older = await ann.get(`${path}/history?cursor=${newest.next_cursor}`);
    expect([...newest.checkpoints, ...older.checkpoints]).toEqual(checkpoints);
    expect(older.checkpoints.map(({ node }) => node)).toEqual([
      'assess',
      'retrieve',
      'route',
      'contextualize',
      '__start__',
    ]);
    await ann.expect(400, 'GET', `${path}/history?cursor=${page.next_cursor}`);

    const [{ checkpoint_id }] = checkpoints;
    for (const route of [path, `${path}/history`, `${path}/history/${checkpoint_id}`])
      await api.expect(404, 'GET', route);
    await api.expect(404, 'POST', `${path}/fork`, { checkpoint_id });
    await api.expect(404, 'DELETE', path);
    await ann.expect(204, 'DELETE', path);
    for (const route of [path, `/v1/runs/${first.run_id}`]) await ann.expect(404, 'GET', route);
  });

  test('a follow-up keeps the subject or changes it, in English and Japanese', async () => {
    const { thread_id } = await api.ask(QUESTION);
    const answerTo = async (question) => (await api.ask(question, { thread_id })).answer;
    expect(await answerTo('What happens after that?')).toMatch(/^The wait starts at one hour/);
    expect(await answerTo('What about the aerogel barrier?')).toMatch(/^An aerogel barrier stopped/);
    expect(await answerTo('データベースのバックアップは何時に取得しますか？')).toContain('午前3時');
    expect(await answerTo('それの保存期間は？')).toContain('30日間');
    expect(await answerTo('その後は？')).toMatch(/^復元には/);
    expect(await answerTo(ROLLBACK)).toBe((await api.ask(ROLLBACK)).answer);
  });

  test('an unchanged fork from any checkpoint gives the same answer, and streams all of it', async () => {
    const run = await api.ask(QUESTION);
    const path = `/v1/threads/${run.thread_id}`;
    const before = [await api.get(path), await api.get(`${path}/history`)];
    for (const { checkpoint_id } of before[1].checkpoints) {
      const stream = await api.fetch('POST', `${path}/fork`, { checkpoint_id, stream: true });
      const events = (await Array.fromAsync(serverSentEvents(stream))).map(({ data }) => data);
      const { status, answer, citations, queries, route } = run;
      expect(events.at(-1)).toMatchObject({ status, answer, citations, queries, route });
      expect(events.map(({ text = '' }) => text).join('')).toBe(answer);
    }
    expect([await api.get(path), await api.get(`${path}/history`)]).toEqual(before);
  });

  test.each(['__start__', 'retrieve', 'grade'])(
    'changed values take effect from the checkpoint after %s',
    async (node) => {
      const run = await api.ask(QUESTION);
      const asked = await fork(api, run, node, { question: ROLLBACK });
      expect(asked).toMatchObject({
        question: ROLLBACK,
        queries: [ROLLBACK],
        answer: (await api.ask(ROLLBACK)).answer,
      });
      expect(await fork(api, run, node, { query: 'failed charge retried' })).toMatchObject({
        question: QUESTION,
        queries: ['failed charge retried'],
        answer: expect.stringContaining(QUOTE),
      });
      expect(await fork(api, run, node, { collections: ['research'] })).toMatchObject({
        status: 'abstained',
        citations: [],
        route: { collections: ['research'] },
      });
    },
  );

  test('a fork with a query reads a follow-up in its thread, and a fork of that fork keeps the query', async () => {
    const { thread_id } = await api.ask('What does ERR_CONN_43 mean?');
    const run = await api.ask('When was it fixed?', { thread_id });
    const query = 'ERR_CONN_43 fixed';
    const standalone = async (of) => {
      const at = await checkpointAfter(api, of, 'route');
      return (await api.get(`/v1/threads/${of.thread_id}/history/${at}`)).values.question;
    };
    const read = await standalone(run);
    expect(read).toContain('ERR_CONN_43');
    for (const [node, values, first] of [
      ['__start__', { query }, '__start__'],
      ['grade', { question: run.question, query }, '__start__'],
      ['grade', { query }, 'contextualize'],
    ] as const) {
      const forked = await fork(api, run, node, values);
      expect([await standalone(forked), forked.queries]).toEqual([read, [query]]);
      const { checkpoints } = await api.get(`/v1/threads/${forked.thread_id}/history`);
      expect(checkpoints.findLast(({ run_id }) => run_id === forked.run_id).node).toBe(first);
      expect((await fork(api, forked, first)).queries).toEqual([query]);
    }
  });

  test('a fork has the turns before its checkpoint, and outlives the original', async () => {
    const first = await api.ask('What does ERR_CONN_43 mean?');
    const second = await api.ask(ROLLBACK, { thread_id: first.thread_id });
    await api.ask(QUESTION, { thread_id: first.thread_id });
    const inspected = `/v1/threads/${first.thread_id}/history/${await checkpointAfter(api, second, 'route')}`;
    expect(await api.get(inspected)).toMatchObject({ next: ['retrieve'], values: { question: ROLLBACK } });

    const forked = await fork(api, second, 'route', { question: 'When was it fixed?' });
    expect(forked.answer).toContain('v1.2.4');
    expect(await said(forked)).toEqual([first.question, first.answer, forked.question, forked.answer]);
    expect(await said(await fork(api, forked, 'assess'))).toEqual(await said(forked));
    await api.expect(204, 'DELETE', `/v1/threads/${first.thread_id}`);
    expect(await said(forked)).toEqual([forked.question, forked.answer]);
  });

  test('what someone may no longer read leaves their messages, checkpoints and forks', async () => {
    await api.collection('safe');
    await api.collection('board', { groups: ['board'] });
    await api.add('safe', [{ id: 'code', text: 'The safe opens with the word numbat.' }]);
    const ann = await withKey(api, 'reader');
    const run = await ann.ask('Which word opens the safe?');
    await fork(ann, run, 'route', { collections: ['board'] }, 404);
    const recalled = await ann.ask('Say that again', { thread_id: run.thread_id });
    const forked = await fork(ann, run, 'grade');
    const inspected = `/v1/threads/${run.thread_id}/history/${await checkpointAfter(ann, run, 'generate')}`;
    for (const shown of [recalled, forked, await ann.get(inspected)])
      expect(JSON.stringify(shown)).toContain('numbat');

    await api.expect(200, 'PATCH', documentPath('safe', 'code'), { groups: ['board'] });
    expect(JSON.stringify([await said(run, ann), await said(forked, ann)])).not.toContain('numbat');
    await ann.expect(409, 'GET', inspected);
    for (const [from, node] of [
      [run, 'generate'],
      [recalled, 'direct'],
    ])
      await fork(ann, from, node, undefined, 409);

    for (const name of ['safe', 'board']) await api.expect(204, 'DELETE', `/v1/collections/${name}`);
    for (const { thread_id } of [run, forked])
      await eventually(async () =>
        expect((await ann.get(`/v1/threads/${thread_id}/history`)).checkpoints).toEqual([]),
      );
  });
}
