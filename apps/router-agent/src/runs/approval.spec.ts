import { EventEmitter, once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { afterAll, afterEach, beforeEach, expect, test } from '@jest/globals';
import { Annotation, START, StateGraph } from '@langchain/langgraph';
import { ConfigFile, ShirabeError } from '@shirabe/contracts';
import { migrate, openDatabase } from '@shirabe/database';
import { systemCall } from '@shirabe/messaging';
import { createLog } from '@shirabe/telemetry';
import { eventually, onEachDatabase } from '@shirabe/testing';
import { z } from 'zod';
import { Context, step } from '../graphs/graph.ts';
import { routerHandlers } from '../handlers.ts';
import { OutcomeUnknown } from '../services/tools/tool.ts';
import { applyRetention } from '../threads/retention.ts';
import { Runner } from './runner.ts';

// The real runner, handlers and database, on a small graph whose one tool records what it is sent.

const callOf = (subject: string) => ({
  ...systemCall(new AbortController().signal),
  caller: { subject, role: 'reader', groups: [] },
});
const ann = () => callOf('ann');

let address, db, replicas, api, tool, sent, reply, afterAction;

const notifier = {
  name: 'notifier',
  input: z.object({ text: z.string() }),
  recursionLimit: 10,
  question: ({ text }) => text,
  start: (input) => input,
  wire: () =>
    new StateGraph(Annotation.Root({ text: Annotation(), result: Annotation() }), Context)
      .addNode(...step('plan', ({ text }, { transcript }) => transcript.step('plan', text).then(() => ({}))))
      .addNode(
        ...step('act', async ({ text }, { actions }) => {
          const result = await actions.perform('notify', tool, { text });
          afterAction();
          return { result };
        }),
      )
      .addNode(
        ...step('finish', async ({ result }, { transcript }) => {
          await transcript.step('finish', 'Done', { status: 'completed', output: result });
          return {};
        }),
      )
      .addEdge(START, 'plan')
      .addEdge('plan', 'act')
      .addEdge('act', 'finish'),
};

function replica(config = {}) {
  const router = {
    db: address.databaseUrl ? openDatabase(address) : db,
    log: createLog('silent'),
    settings: ConfigFile.parse(config),
    graphs: new Map([['notifier', notifier]]),
    tools: { list: async () => [tool] },
    changes: new EventEmitter(),
  };
  const runner = new Runner(router);
  runner.start();
  replicas.push({ runner, db: router.db });
  return routerHandlers(router, runner);
}

const stopped = ({ run_id }) =>
  eventually(async () => {
    const run = await api.awaitRun({ run_id }, ann());
    expect(run.status).not.toBe('running');
    return run;
  });
const begin = (more = {}, on = api) =>
  on.startAgentRun(
    { run_id: crypto.randomUUID(), name: 'notifier', request: { input: { text: 'hi' }, ...more } },
    ann(),
  );
const start = (more?, on?) => begin(more, on).then(stopped);
const decide = ({ run_id, pending }, decision, input?, on = api) =>
  on.resumeRun({ run_id, request: { pending_id: pending.id, decision, input } }, ann());
const resume = (run, decision, input?) => decide(run, decision, input).then(() => stopped(run));
const history = async ({ thread_id }) =>
  (await api.threadHistory({ thread_id, limit: 50 }, ann())).checkpoints;
const fork = async (run, node, values?) => {
  const { checkpoint_id } = (await history(run)).find((checkpoint) => checkpoint.node === node);
  const message = {
    thread_id: run.thread_id,
    run_id: crypto.randomUUID(),
    request: { checkpoint_id, values },
  };
  return stopped(await api.forkThread(message, ann()));
};
const never = ({ signal }) => once(signal, 'abort').then(() => signal.throwIfAborted());
const refusal = (code, words) => ({ code, message: expect.stringContaining(words) });

onEachDatabase('a run that acts', (newDatabase) => {
  let made;
  afterAll(() => db.destroy());
  beforeEach(async () => {
    made ??= newDatabase().then((fresh) => migrate((db = openDatabase((address = fresh)))));
    await made;
    await db.deleteFrom('threads').execute();
    for (const table of ['checkpoints', 'checkpoint_writes']) await db.deleteFrom(table).execute();
    [replicas, sent, reply, afterAction] = [[], [], async () => 'ok', () => undefined];
    tool = {
      name: 'pager',
      input: z.strictObject({ text: z.string() }),
      destination: 'the pager',
      approved: false,
      repeatable: false,
      run: (input, action) => (sent.push({ ...input, id: action.id }), reply(action)),
    };
    api = replica();
  });
  afterEach(async () => {
    await Promise.all(replicas.map(({ runner }) => runner.stop()));
    await Promise.all(replicas.filter((one) => one.db !== db).map((one) => one.db.destroy()));
  });

  test('waits past its deadline, and acts once when approved on two replicas at once', async () => {
    const other = replica({ answer: { deadline_seconds: 60 } });
    const run = await start();
    expect(run).toMatchObject({
      status: 'interrupted',
      pending: { tool: 'pager', input: { text: 'hi' }, destination: 'the pager', outcome_unknown: false },
    });
    expect(sent).toEqual([]);
    const { brief } = await db.selectFrom('runs').select('brief').executeTakeFirst();
    await db
      .updateTable('runs')
      .set({ brief: JSON.stringify({ ...JSON.parse(brief), deadline: 1 }) })
      .execute();

    await Promise.all([api, other, api, other].map((on) => decide(run, 'approve', undefined, on)));
    const done = { status: 'completed', pending: null, output: { status: 'done', output: 'ok' } };
    expect(await stopped(run)).toMatchObject(done);
    expect(await resume(run, 'approve')).toMatchObject(done);
    await expect(decide(run, 'reject')).rejects.toMatchObject(refusal('conflict', 'already decided'));
    expect(sent).toHaveLength(1);
  });

  test("sends an edit only if it fits the tool's schema, and nothing when rejected", async () => {
    const run = await start();
    await expect(decide(run, 'edit', { text: 5 })).rejects.toMatchObject(refusal('invalid_request', 'text'));
    expect((await resume(run, 'edit', { text: 'bye' })).output.input).toEqual({ text: 'bye' });
    expect((await resume(await start(), 'reject')).output).toEqual({ status: 'rejected' });
    expect(sent.map(({ text }) => text)).toEqual(['bye']);
  });

  test('holds its thread until its owner decides, cancels or deletes it', async () => {
    const run = await start({ thread_id: 't' });
    await expect(begin({ thread_id: 't' })).rejects.toMatchObject(refusal('thread_busy', 'approval'));
    const request = { pending_id: run.pending.id, decision: 'approve' };
    await expect(api.resumeRun({ ...run, request }, callOf('bob'))).rejects.toMatchObject({
      code: 'not_found',
    });

    expect(await api.cancelRun(run, ann())).toMatchObject({ status: 'cancelled', pending: null });
    await expect(decide(run, 'approve')).rejects.toMatchObject(refusal('conflict', 'cancelled'));
    const next = await start({ thread_id: 't' });
    await api.deleteThread(next, ann());
    await expect(decide(next, 'approve')).rejects.toMatchObject({ code: 'not_found' });
    for (const table of ['runs', 'actions', 'checkpoints', 'checkpoint_writes', 'run_events', 'jobs'])
      expect(await db.selectFrom(table).selectAll().execute()).toEqual([]);
    expect(sent).toEqual([]);
  });

  test('never gives two events one number across a pause', async () => {
    const events = async ({ run_id }, after) =>
      (await api.runEvents({ run_id, after }, ann())).events.map(
        ({ id, data }) => `${id} ${data.node ?? data.status}`,
      );
    const [run, dropped] = [await start(), await start()];
    expect(await events(run, 0)).toEqual(['1 plan', '2 approval', '3 interrupted']);
    expect((await decide(run, 'approve')).after).toBe(3);
    await stopped(run);
    expect(await events(run, 3)).toEqual(['4 finish', '5 completed']);
    await api.cancelRun(dropped, ann());
    expect(await events(dropped, 3)).toEqual(['4 cancelled']);
  });

  test('asks again when no reply came, even for a tool approved in advance', async () => {
    tool.approved = true;
    reply = () => Promise.reject(new OutcomeUnknown('timed out'));
    const first = await start();
    expect(first.pending).toMatchObject({
      outcome_unknown: true,
      detail: expect.stringContaining('unknown'),
    });
    const second = await resume(first, 'approve');
    expect(second.pending.id).not.toBe(first.pending.id);
    // The first approval, repeated, is no answer to the second question.
    expect((await resume(first, 'approve')).pending).toEqual(second.pending);
    expect((await resume(second, 'reject')).output.detail).toContain('unknown');
    expect(sent).toEqual([sent[0], sent[0]]);

    tool.repeatable = true;
    expect((await start()).output).toMatchObject({ status: 'failed', detail: 'timed out' });
  });

  test('asks again when its deadline passes while an action is on its way, and says so if cancelled', async () => {
    const run = await start();
    reply = never;
    await decide(run, 'approve', undefined, replica({ answer: { deadline_seconds: 2 } }));
    expect((await stopped(run)).pending).toMatchObject({ outcome_unknown: true, input: { text: 'hi' } });
    expect((await api.cancelRun(run, ann())).degraded).toMatchObject([{ code: 'outcome_unknown' }]);
    expect(sent).toHaveLength(1);
  });

  test("replays a finished action's result when its node runs again", async () => {
    let tries = 0;
    afterAction = () => {
      if (++tries === 1) throw new Error('a fault after the action');
    };
    expect((await resume(await start(), 'approve')).output).toMatchObject({ status: 'done', output: 'ok' });
    expect([tries, sent.length]).toEqual([2, 1]);
  });

  test('says what it had done if it then fails', async () => {
    afterAction = () => {
      throw new ShirabeError('model_failed', 'The model is down.');
    };
    const run = await resume(await start(), 'approve');
    expect(run).toMatchObject({ status: 'failed', degraded: [{ component: 'pager', code: 'carried_out' }] });
  });

  test('asks again if the destination changed while it waited', async () => {
    const run = await start();
    tool.destination = 'another pager';
    expect((await resume(run, 'approve')).pending.destination).toBe('another pager');
    expect(sent).toEqual([]);
  });

  test('asks again in a fork from before the action, and does not repeat it in one from after', async () => {
    const waiting = await start();
    expect((await fork(waiting, 'plan')).pending.id).not.toBe(waiting.pending.id);
    const run = await resume(waiting, 'approve');
    expect((await history(run)).map(({ node, next }) => `${node} > ${next}`)).toEqual([
      'finish > ',
      'act > finish',
      'plan > act',
      '__start__ > plan',
    ]);
    expect(await fork(run, 'plan')).toMatchObject({
      status: 'interrupted',
      pending: { input: { text: 'hi' } },
    });
    expect(await fork(run, 'act')).toMatchObject({ status: 'completed', output: run.output });
    expect((await fork(run, 'act', { question: 'bye' })).pending.input).toEqual({ text: 'bye' });
    await expect(fork(run, 'act', { input: {} })).rejects.toMatchObject(refusal('invalid_request', 'text'));
    await expect(fork(run, 'act', { query: 'x' })).rejects.toMatchObject(refusal('invalid_request', 'query'));
    expect(sent).toHaveLength(1);
  });

  test('is spared by retention while it waits', async () => {
    const [ended, waiting] = [await resume(await start(), 'reject'), await start()];
    const retain = (retention) => applyRetention(db, ConfigFile.parse({ retention }).retention, ann().signal);
    await setTimeout(5);
    await retain({});
    expect(await history(ended)).toHaveLength(4);
    await retain({ checkpoint_days: 1e-9 });
    expect(await history(ended)).toEqual([]);
    expect(await api.getRun(ended, ann())).toEqual(ended);
    await retain({ checkpoint_days: 1e-9, thread_days: 1e-9 });
    expect((await api.listThreads({ limit: 9 }, ann())).items).toMatchObject([
      { last_run_id: waiting.run_id },
    ]);
    expect((await resume(waiting, 'approve')).output.status).toBe('done');
  });
});
