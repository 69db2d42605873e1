import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { serverSentEvents } from '../harness/api.ts';
import type { Deployment } from '../harness/deployment.ts';
import { paused, type ScriptedModel } from '../harness/scripted-model.ts';
import { QUESTION, QUOTE, RETRIES, WAIT } from './corpus.ts';

/** What happens to a run that takes time. The later tests restart the deployment with other settings. */
export function runs(deployment: Deployment, model: ScriptedModel) {
  const { api } = deployment;

  test('a thread takes one run at a time, and cancelling stops the model call', async () => {
    model.inTurn({ hang: true });
    const { run_id, thread_id } = await api.expect(202, 'POST', '/v1/ask', {
      question: QUESTION,
      background: true,
    });
    const { closed } = await model.firstRequest();
    expect((await api.expect(409, 'POST', '/v1/ask', { question: QUESTION, thread_id })).code).toBe(
      'thread_busy',
    );
    expect((await api.expect(200, 'POST', `/v1/runs/${run_id}/cancel`)).status).toBe('cancelled');
    await closed;
  });

  test('a dropped request cancels its run, and a dropped stream does not', async () => {
    const { reply, release } = paused('', RETRIES);
    model.inTurn({ hang: true }, reply);
    const plain = new AbortController();
    const asked = api
      .fetch('POST', '/v1/ask', { question: QUESTION }, { signal: plain.signal })
      .catch(() => undefined);
    const { closed } = await model.firstRequest();
    plain.abort();
    await Promise.all([asked, closed]);
    expect((await api.get('/v1/runs?limit=1')).items[0].status).toBe('cancelled');

    const stream = await api.fetch('POST', '/v1/ask', { question: QUESTION, stream: true });
    await stream.body.cancel();
    await eventually(() => expect(model.requests()).toHaveLength(2));
    release();
    expect(await api.ended(stream.headers.get('location').split('/').at(-1))).toMatchObject({
      status: 'answered',
      answer: RETRIES,
    });
  });

  test('after kill -9, a run resumes from its checkpoint and repeats nothing that it sent', async () => {
    model.inTurn(paused(`${RETRIES} The wait`).reply, `${RETRIES} ${WAIT}`);
    const { run_id } = await api.expect(202, 'POST', '/v1/ask', { question: QUESTION, background: true });
    await eventually(async () => expect((await api.get(`/v1/runs/${run_id}`)).answer).toBe(RETRIES));
    await deployment.stop('router-agent', 'SIGKILL');
    await deployment.resume('router-agent');

    expect((await api.ended(run_id)).answer).toBe(`${RETRIES} The wait doubles after each attempt [2].`);
    const events = await Array.fromAsync(
      serverSentEvents(await api.fetch('GET', `/v1/runs/${run_id}/events`)),
    );
    expect(events.filter(({ data }) => data.node === 'retrieve')).toHaveLength(1);
  });

  if (deployment.mode !== 'one process') {
    test('with no evaluator, the answer is quotes only and has no grade', async () => {
      model.inTurn('Failed charges are retried seven times [1].');
      await deployment.stop('evaluator');
      expect(await api.ask(QUESTION)).toMatchObject({
        answer: QUOTE,
        grade: null,
        degraded: [{ component: 'evaluator' }],
      });
      expect((await api.expect(503, 'POST', '/v1/grade', { answer: 'a', sources: [] })).code).toBe(
        'unavailable',
      );
    });
  }

  test('a model that times out is named in degraded, and the answer is a quote', async () => {
    await model.restart({ chat: { timeout_seconds: 1.5 }, answer: { general_knowledge: true } });
    const quoted = { status: 'answered', answer: QUOTE, degraded: [{ component: 'chat_model' }] };
    model.inTurn({ hang: true });
    expect(await api.ask(QUESTION)).toMatchObject(quoted);

    // It is not waited for twice, even if it is as the grader's judge that it hangs.
    model.script = ({ schemaName }) =>
      schemaName === 'judge' ? { hang: true } : '課金は5回再試行されます[1]。';
    expect(await api.ask(QUESTION)).toMatchObject({ ...quoted, usage: { model_calls: 2 } });
  });

  test('where general knowledge is allowed, it is marked direct and cites nothing', async () => {
    model.script = ({ schemaName }) => (schemaName ? '{"collections":[],"queries":[]}' : 'Paris [1].');
    expect(await api.ask('What is the capital of France?')).toMatchObject({
      status: 'direct',
      answer: 'Paris.',
      citations: [],
      grade: null,
    });
  });
}
