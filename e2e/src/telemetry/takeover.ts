import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { QUESTION } from '../suite/corpus.ts';
import { paused } from '../harness/scripted-model.ts';
import { JUDGE, RETRIEVER, treeOf } from './run-trees.ts';
import type { Scene } from './scene.ts';

export function takeover({ deployment, api, otlp, smith, model, traceOf }: Scene) {
  test('a run that another replica takes over after kill -9 stays one trace and one tree', async () => {
    model.replies = [paused('Failed').reply];
    const run = await api.expect(202, 'POST', '/v1/ask', { question: QUESTION, background: true });
    // What a process has not sent when it is killed is lost, whoever traces it.
    await eventually(() => {
      expect(model.replies).toEqual([]);
      expect(otlp.trace(run.trace_id).map(({ name }) => name)).toContain('step assess');
      expect(smith.tree(run.run_id).map(({ name }) => name)).toContain('generate');
    });
    await deployment.stop('router-agent', 'SIGKILL');
    await deployment.resume('router-agent', { OTEL_SERVICE_NAME: 'successor' });
    expect((await api.ended(run.run_id)).status).toBe('answered');

    const steps = (await traceOf(run)).filter(({ name }) =>
      /^(step (retrieve|generate)|invoke_agent)/.test(name),
    );
    expect(steps.map(({ service, name }) => `${service}: ${name}`)).toEqual([
      'shirabe-router-agent: step retrieve',
      'successor: step generate',
      'successor: invoke_agent answer',
    ]);
    await treeOf(smith, run, RETRIEVER, JUDGE);
  });
}
