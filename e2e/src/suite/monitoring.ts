import { expect, test } from '@jest/globals';
import { withKey } from '../access/callers.ts';
import type { Deployment } from '../harness/deployment.ts';
import { QUESTION } from './corpus.ts';

export function monitoring({ api, mode }: Deployment) {
  test('health names each service, with its models and stores', async () => {
    const { services } = await api.get('/v1/health');
    expect(services.map(({ name, status }) => `${name} ${status}`)).toEqual(
      ['gateway', 'router', 'evaluator', 'rag.development', 'rag.research'].map((name) => `${name} ok`),
    );
    expect(services[1].parts).toEqual([{ kind: 'chat', status: 'off', detail: null }]);
    expect(services[3].parts).toMatchObject([
      { kind: 'vector_store', detail: mode === 'cluster' ? expect.stringContaining('Chroma') : null },
      { kind: 'embedding', status: 'ready', detail: expect.stringContaining('MiniLM') },
      { kind: 'reranking', status: 'off' },
    ]);
  });

  test("statistics count another caller's run, and only an admin gets them or health", async () => {
    const writer = await withKey(api, 'writer');
    const before = (await api.get('/v1/statistics')).total.outcomes;
    await writer.ask(QUESTION);
    const { total, periods } = await api.get('/v1/statistics');
    expect(total.outcomes).toEqual({ ...before, answered: before.answered + 1 });
    expect(total.latency_ms).not.toBeNull();
    expect(periods).toHaveLength(14);
    for (const path of ['/v1/health', '/v1/statistics']) await writer.expect(403, 'GET', path);
    expect((await api.expect(400, 'GET', '/v1/statistics?periods=169')).detail).toContain('periods');
  });
}
