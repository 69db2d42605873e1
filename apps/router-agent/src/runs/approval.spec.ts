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
import { deleteCheckpoints } from './checkpoints.ts';
import { purgeDeleted } from './erasure.ts';
import { loadHistory } from './history.ts';
import { Runner } from './runner.ts';
import { loadRun } from './store.ts';

// The real runner, handlers and database, on a small graph whose one tool records what it is sent.

const callOf = (subject: string) => ({
  ...systemCall(new AbortController().signal),
  caller: { subject, role: 'reader', groups: [] },
});
const ann = () => callOf('ann');

let address, db, replicas, api, tool, sent, reply, afterAction, isDown;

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
          const result = isDown
            ? await actions.forgo('notify', tool.name, { text }, 'It is down.')
            : await actions.perform('notify', tool, { text });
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

/** The same agent, with a graph that has only its first node. */
const idler = {
  ...notifier,
  wire: () =>
    new StateGraph(Annotation.Root({ text: Annotation() }), Context)
      .addNode(...step('plan', async () => ({})))
      .addEdge(START, 'plan'),
};

function replica(config = {}, graph: object = notifier) {
  const router = {
    db: address.databaseUrl ? openDatabase(address) : db,
    log: createLog('silent'),
    settings: ConfigFile.parse(config),
    graphs: new Map([['notifier', graph]]),
    tools: { named: async () => [tool] },
    changes: new EventEmitter(),
    carried: new Set(),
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
const unanswered = () => Promise.reject(new OutcomeUnknown('timed out'));
const retain = (retention) => applyRetention(db, ConfigFile.parse({ retention }).retention, ann().signal);
const codes = ({ degraded }) => degraded.map(({ code }) => code);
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
    isDown = false;
    tool = {
      name: 'pager',
      input: z.strictObject({ text: z.string() }),
      destination: 'the pager',
      address: 'pager/team',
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
    reply = unanswered;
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

  test('asks again if its address changed while it waited, even in a part that is not shown', async () => {
    const run = await start();
    tool.address = 'pager/everyone';
    expect(await resume(run, 'approve')).toMatchObject({ status: 'interrupted' });
    expect(sent).toEqual([]);
    expect(JSON.stringify(await db.selectFrom('actions').selectAll().execute())).not.toContain('everyone');
  });

  test('remembers an unknown outcome when the address is corrected, and when the resend is refused', async () => {
    reply = unanswered;
    const unknown = await resume(await start(), 'approve');
    Object.assign(tool, { address: 'pager2/team', destination: 'another pager' });
    const moved = await resume(unknown, 'approve');
    expect(moved.pending).toMatchObject({ destination: 'another pager', outcome_unknown: true });
    reply = () => Promise.reject(new Error('It answered 409.'));
    expect((await resume(moved, 'approve')).output).toMatchObject({
      status: 'failed',
      outcome_unknown: true,
      detail: expect.stringMatching(/unknown.*409/),
    });
  });

  test('goes by its record when the tool is down after a restart', async () => {
    afterAction = () => {
      if (isDown) return;
      isDown = true;
      throw new Error('a crash after the reply');
    };
    expect((await resume(await start(), 'approve')).output).toMatchObject({ status: 'done', output: 'ok' });

    isDown = false;
    const [unsent, crashed] = [await start(), await start()];
    await replicas[0].runner.stop();
    for (const run of [unsent, crashed]) await decide(run, 'approve');
    await db.updateTable('actions').set({ state: 'sent' }).where('id', '=', crashed.pending.id).execute();
    isDown = true;
    api = replica();
    expect((await stopped(unsent)).output).toEqual({
      status: 'failed',
      input: { text: 'hi' },
      detail: 'It is down.',
    });
    const asked = await stopped(crashed);
    expect(asked.pending).toMatchObject({ outcome_unknown: true });
    expect((await resume(asked, 'approve')).output).toMatchObject({
      status: 'failed',
      outcome_unknown: true,
    });
    expect(sent).toHaveLength(1);
  });

  test('fails, and frees its thread, if its agent has lost the step that it was to go on with', async () => {
    const run = await start({ thread_id: 't' });
    await replicas[0].runner.stop();
    api = replica({}, idler);
    const lost = { status: 'failed', error: { detail: expect.stringContaining('the step "act"') } };
    expect(await resume(run, 'approve')).toMatchObject(lost);
    expect(await fork(run, 'plan')).toMatchObject(lost);
    expect((await start({ thread_id: 't' })).error.detail).toContain('without a result');
  });

  test('is queued where the release before does not look', async () => {
    const run = await start();
    await replicas[0].runner.stop();
    await Promise.all([decide(run, 'approve'), begin()]);
    const jobs = await db.deleteFrom('jobs').returning('kind').execute();
    expect(jobs).toEqual([{ kind: 'agent_run' }, { kind: 'agent_run' }]);
  });

  test('still says what it did outside once withheld, and is cleared after an erasure by the release before', async () => {
    const done = await resume(await start(), 'approve');
    reply = unanswered;
    const unknown = await resume(await start(), 'approve');
    await db.updateTable('runs').set({ erased_at: new Date().toISOString() }).execute();
    expect((await api.getRun(unknown, ann())).pending).toMatchObject({
      input: null,
      detail: expect.stringMatching(/may have been carried out.*deleted/),
    });
    const notes = async () => [codes(await api.getRun(done, ann())), codes(await api.getRun(unknown, ann()))];
    const expected = [
      ['withdrawn', 'carried_out'],
      ['withdrawn', 'outcome_unknown'],
    ];
    expect(await notes()).toEqual(expected);

    await purgeDeleted(db, undefined, ann().signal);
    expect(await db.selectFrom('actions').selectAll().execute()).toEqual([]);
    expect(await api.getRun(unknown, ann())).toMatchObject({ status: 'cancelled', pending: null });
    expect(await notes()).toEqual(expected);
    const { messages } = await api.getThread({ ...done, limit: 9 }, ann());
    expect(messages[1].content).toContain('pager was carried out');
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

  test('keeps the turns that its fork shares, until the fork is idle too', async () => {
    await resume(await start({ thread_id: 't' }), 'reject');
    const waiting = await fork(await resume(await start({ thread_id: 't' }), 'reject'), 'plan');
    await setTimeout(5);
    await retain({ thread_days: 1e-9 });
    expect((await api.getThread({ ...waiting, limit: 9 }, ann())).messages).toHaveLength(3);
    await api.cancelRun(waiting, ann());
    await retain({ thread_days: 1e-9 });
    await retain({ thread_days: 1e-9 });
    expect((await api.listThreads({ limit: 9 }, ann())).items).toEqual([]);
  });

  test('can be deleted with its thread between the two writes of its pruning', async () => {
    const run = await resume(await start(), 'reject');
    let deleting;
    await db.transaction().execute(async (trx) => {
      await trx.updateTable('runs').set({ pruned_at: new Date().toISOString() }).execute();
      deleting = api.deleteThread(run, ann());
      // For the deletion to reach the run's lock.
      await setTimeout(300);
      await deleteCheckpoints(trx, run.run_id);
    });
    await deleting;
    expect((await api.listThreads({ limit: 9 }, ann())).items).toEqual([]);
  });

  test("names its thread's earlier turns, and not what is behind them", async () => {
    const first = await resume(await start({ thread_id: 't' }), 'reject');
    const { run_id } = await start({ thread_id: 't' });
    const { sources } = await loadHistory(db, undefined, await loadRun(db, run_id), ann());
    expect(sources).toEqual([{ from_run: first.run_id }]);
  });

  test('is kept and pruned by its age if the release before wrote it', async () => {
    const run = await resume(await start(), 'reject');
    await db.updateTable('threads').set({ created_at: '2020-01-01T00:00:00.000Z', updated_at: '' }).execute();
    await db.updateTable('runs').set({ ended_at: null }).execute();
    await retain({ thread_days: 1 });
    expect(await history(run)).toHaveLength(4);
    await retain({ checkpoint_days: 1e-9 });
    expect(await history(run)).toEqual([]);
  });
});
