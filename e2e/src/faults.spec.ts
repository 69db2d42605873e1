import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { eventually, startChatServer } from '@shirabe/testing';
import { outages } from './faults/outages.ts';
import { replicas } from './faults/replicas.ts';
import { serverSentEvents } from './harness/api.ts';
import { deploy, services } from './harness/deployment.ts';
import { paused } from './harness/scripted-model.ts';
import { describeCluster } from './harness/servers.ts';
import { addCorpus, QUESTION, RETRIES, WAIT } from './suite/corpus.ts';

describeCluster('a cluster with two replicas of each service', () => {
  let model;
  const scripted = [];
  beforeAll(async () => {
    // It takes a moment, so that a fault finds runs in the middle of a call.
    model = await startChatServer(async () => scripted.shift() ?? setTimeout(300, RETRIES));
  });
  afterAll(() => model.close());
  const deployment = deploy('cluster', () => ({
    ownServers: true,
    config: { chat: { timeout_seconds: 600 }, answer: { deadline_seconds: 600 } },
    env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: model.url },
  }));
  const { api } = deployment;

  test('a run resumes from its checkpoint on another replica, and its stream goes on', async () => {
    await addCorpus(api);
    scripted.push(paused(`${RETRIES} The wait`).reply, `${RETRIES} ${WAIT}`);
    const response = await api.fetch('POST', '/v1/ask', { question: QUESTION, stream: true });
    await eventually(async () =>
      expect((await api.get(response.headers.get('location'))).answer).toBe(RETRIES),
    );
    await Promise.all(services.map((name) => deployment.resume(`${name}#2`)));
    await deployment.stop('router-agent', 'SIGKILL');

    const [events] = await Promise.all([
      Array.fromAsync(serverSentEvents(response)),
      deployment.resume('router-agent'),
    ]);
    expect(events.at(-1).data.answer).toBe(`${RETRIES} The wait doubles after each attempt [2].`);
    expect(events.filter(({ data }) => data.node === 'retrieve')).toHaveLength(1);
  });

  test('a run that is cancelled through any replica stops its model call', async () => {
    for (let run = 0; run < 4; run++) {
      model.requests.length = 0;
      scripted.push({ hang: true });
      const { run_id } = await api.expect(202, 'POST', '/v1/ask', { question: QUESTION, background: true });
      const { closed } = await eventually(() => ({ closed: model.requests[0].closed }));
      expect((await api.expect(200, 'POST', `/v1/runs/${run_id}/cancel`)).status).toBe('cancelled');
      await closed;
    }
  });

  describe('under load', () => replicas(deployment));
  describe('in an outage', () => outages(deployment));
});
