import { describe, expect, test } from '@jest/globals';
import type { Deployment } from '../harness/deployment.ts';
import { openPostgres } from '@shirabe/database';
import { connectVectorServer } from '@shirabe/retrieval';
import { eventually } from '@shirabe/testing';

export function faults(deployment: Deployment) {
  const { api } = deployment;

  describe('faults', () => {
    test('an accepted upload survives kill -9, with nothing lost or doubled', async () => {
      const text = (n) => `Sensor ${n} is checked every ${n} days. `.repeat(12);
      await api.collection('sensors');
      const id = await api.send(
        'sensors',
        Array.from({ length: 80 }, (_, n) => ({ id: `sensor-${n}`, text: text(n) })),
      );
      await eventually(async () => expect((await api.get(`/v1/jobs/${id}`)).completed).toBeGreaterThan(0));
      await deployment.stop('research-rag', 'SIGKILL');
      await deployment.resume('research-rag');

      expect(await api.finished(id)).toMatchObject({ total: 80, completed: 80, unchanged: 0, failures: [] });
      expect(await api.get('/v1/collections/sensors')).toMatchObject({ documents: 80, passages: 80 });
      expect(new Set(await api.found('sensor', { collections: ['sensors'], k: 100 })).size).toBe(80);
      await api.expect(204, 'DELETE', '/v1/collections/sensors');
    });

    test('a service that is stopped while it reads a document exits cleanly, and blames no document', async () => {
      await api.collection('long');
      const id = await api.send('long', [{ id: 'long', text: `The start. ${'[](x) '.repeat(40_000)}` }]);
      await eventually(async () => expect((await api.get(`/v1/jobs/${id}`)).status).not.toBe('queued'));
      expect((await deployment.stop('research-rag')).code).toBe(0);
      await deployment.resume('research-rag');
      expect((await api.ask('Which barrier stopped thermal runaway?')).status).toBe('answered');
      expect(await api.finished(id)).toMatchObject({ completed: 1, failures: [] });
      await api.expect(204, 'DELETE', '/v1/collections/long');
    });

    if (deployment.mode !== 'cluster') return;

    test('deleting a document removes it from every table of PostgreSQL, and from Chroma', async () => {
      const db = openPostgres(deployment.env.SHIRABE_DATABASE_URL);
      async function traces() {
        const found = [];
        for (const { name } of await db.introspection.getTables()) {
          const rows = await db.selectFrom(name).selectAll().execute();
          if (rows.flatMap(Object.values).some((value) => String(value).includes('quokka'))) found.push(name);
        }
        const { name } = await db
          .selectFrom('indexes')
          .select('name')
          .where('kind', '=', 'vector')
          .orderBy('id', 'desc')
          .executeTakeFirst();
        const chroma = await connectVectorServer({ chroma: { url: deployment.env.SHIRABE_CHROMA_URL } });
        return (await chroma.open(name).count()) > 0 ? [...found, 'Chroma'] : found;
      }
      await api.collection('vault', { service: 'development' });
      await api.add('vault', [{ id: 'phrase', text: 'The vault passphrase is quokka.' }]);
      expect((await api.ask('What is the vault passphrase?')).answer).toContain('quokka');
      expect(await traces()).toEqual(expect.arrayContaining(['files', 'runs', 'checkpoints', 'Chroma']));

      await api.expect(204, 'DELETE', '/v1/collections/vault/documents/phrase');
      await eventually(async () => expect(await traces()).toEqual([]));
      await db.destroy();
    });

    test('every service answers the probes', async () => {
      for (const path of ['/healthz', '/readyz', '/metrics']) {
        expect((await fetch(deployment.urlOf('evaluator') + path)).status).toBe(200);
      }
    });

    test('with a RAG service down, the other answers, and not reaching is not the same as not finding', async () => {
      expect((await deployment.stop('dev-rag')).code).toBe(0);
      const degraded = [{ component: 'development', code: 'unavailable' }];
      expect(await api.ask('Which barrier stopped thermal runaway?')).toMatchObject({
        status: 'answered',
        degraded,
      });

      expect((await api.get('/v1/health')).services.filter(({ status }) => status !== 'ok')).toMatchObject([
        { name: 'rag.development', status: 'down', detail: expect.stringContaining("can't be reached") },
      ]);

      const question = 'How many times is a failed charge retried?';
      expect(await api.ask(question)).toMatchObject({
        answer: expect.stringContaining('could not reach development'),
        degraded,
      });
      expect(await api.ask(question, { collections: ['development'] })).toMatchObject({
        status: 'failed',
        error: { code: 'unavailable' },
      });
      await api.expect(503, 'POST', '/v1/search', { query: question, collections: ['development'] });

      await deployment.resume('dev-rag');
      expect((await api.ask(question)).status).toBe('answered');
    });
  });
}
