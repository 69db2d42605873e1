import { expect, test } from '@jest/globals';
import { openPostgres } from '@shirabe/database';
import { connectVectorServer } from '@shirabe/retrieval';
import { eventually } from '@shirabe/testing';
import { services, type Deployment } from '../harness/deployment.ts';
import { QUESTION, QUOTE, RETRIES } from '../suite/corpus.ts';
import { startLoad } from './load.ts';

/** The servers that a cluster runs on go away and come back. None of our processes is restarted, and the last test ends some. */
export function outages(deployment: Deployment) {
  const { api } = deployment;
  const statusOf = async (service, path) => (await fetch(deployment.urlOf(service) + path)).status;

  test.each([
    ['NATS', 'nats'],
    ['PostgreSQL', 'postgres'],
  ])('while %s restarts, requests get a 503 that names it, and then all recovers', async (name, server) => {
    const load = startLoad(api);
    await load.carryOn();
    await deployment.servers[server].pause();
    for (const service of services) {
      await eventually(async () => expect(await statusOf(service, '/readyz')).toBe(503));
      expect(await statusOf(service, '/healthz')).toBe(200);
    }
    for (const [path, body] of [
      ['/v1/ask', { question: QUESTION }],
      ['/v1/search', { query: QUESTION }],
      ['/v1/collections/research/documents', { documents: [{ id: 'refused', text: 'Not kept.' }] }],
    ]) {
      const response = await api.fetch('POST', path, body);
      expect(await response.json()).toMatchObject({ status: 503, detail: expect.stringContaining(name) });
      expect(response.headers.get('retry-after')).toMatch(/^\d+$/);
    }

    await deployment.servers[server].resume();
    await eventually(async () =>
      expect(await api.ask(QUESTION)).toMatchObject({ answer: RETRIES, degraded: [] }),
    );
    expect((await load.stop()).filter((failure) => failure.includes('"internal"'))).toEqual([]);
    await load.expectNothingLost();
    await api.expect(404, 'GET', '/v1/collections/research/documents/refused');
    await eventually(async () =>
      expect((await api.get('/v1/runs')).items.filter(({ status }) => status === 'running')).toEqual([]),
    );
  });

  const byMeaning = (collection) => api.search('doctors driving cars', { collections: [collection], k: 1 });
  const commuters = { id: 'commuters', text: 'Physicians commute by automobile.' };
  const whole = { hits: [{ document_id: 'commuters' }], degraded: [] };
  const stores = [
    ['qdrant', 'research', 'Which barrier stopped thermal runaway?'],
    ['chroma', 'development', QUESTION],
  ];

  test.each(stores)(
    'while %s is down, answers and uploads go on by keyword and say so, and it catches up after',
    async (store, collection, question) => {
      const load = startLoad(api, { mayDegrade: true });
      await deployment.servers[store].pause();
      const degraded = [{ component: 'vector_store', detail: expect.stringMatching(new RegExp(store, 'i')) }];
      expect(await api.ask(question)).toMatchObject({ status: 'answered', degraded });
      const { services } = await api.get('/v1/health');
      expect(services.filter(({ status }) => status !== 'ok')).toMatchObject([
        { name: `rag.${collection}`, status: 'degraded', parts: [{ status: 'unavailable' }, {}, {}] },
      ]);
      await api.add(collection, [commuters]);
      expect(await api.search('physicians commute', { collections: [collection], k: 1 })).toMatchObject({
        ...whole,
        degraded,
      });

      await deployment.servers[store].resume();
      await eventually(async () => expect(await byMeaning(collection)).toMatchObject(whole));
      expect(await load.stop()).toEqual([]);
      await load.expectNothingLost();
    },
  );

  test('a vector volume that comes back empty is named, and reindex rebuilds it', async () => {
    await deployment.servers.qdrant.resume({ wipe: true });
    const run = await api.ask(stores[0][2]);
    // Upkeep may have seen the loss first, and be filling it in or done.
    if (run.degraded.length === 0) expect(await byMeaning('research')).toMatchObject(whole);
    else
      expect(run).toMatchObject({
        status: 'answered',
        degraded: [{ component: expect.stringMatching(/^vector_/) }],
      });

    expect(await deployment.command('reindex', 'research')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^research: indexed \d+/),
    });
    expect(await byMeaning('research')).toMatchObject(whole);
  });

  test('a store that holds as many vectors as it should, but old ones, is filled again', async () => {
    const { SHIRABE_QDRANT_URL: url, SHIRABE_QDRANT_KEY: key, SHIRABE_DATABASE_URL } = deployment.env;
    const db = openPostgres(SHIRABE_DATABASE_URL);
    const index = db.selectFrom('indexes').select('name').where('store', '=', 'qdrant').orderBy('id', 'desc');
    const { name } = await index.executeTakeFirst().finally(() => db.destroy());
    const store = (await connectVectorServer({ qdrant: { url, key } })).open(name);
    const vector = new Float32Array(384).fill(384 ** -0.5);
    const ids = async () => (await store.nearest(vector, 1000)).map(({ passage_id }) => passage_id);
    const newest = Math.max(...(await ids()));
    const deletedSince = 999_999;
    await store.upsert([{ passageId: deletedSince, vector }]);
    await store.remove([newest]);

    await eventually(async () => expect(await ids()).toContain(newest));
    expect(await ids()).not.toContain(deletedSince);
  });

  test('an emptied store that takes new documents does not pass for a whole one', async () => {
    await deployment.servers.chroma.resume({ wipe: true });
    await api.add('development', [{ id: 'after', text: 'The kettle is descaled monthly.' }]);
    await eventually(async () => {
      const reply = await byMeaning('development');
      if (reply.degraded.length > 0) throw new Error('It is still being filled.');
      return reply;
    }).then((reply) => expect(reply).toMatchObject(whole));
  });

  test('with every evaluator and a whole RAG service killed, many questions at once get quotes that say so', async () => {
    const names = ['evaluator', 'evaluator#2', 'research-rag', 'research-rag#2'];
    const askMany = () => Promise.all(Array.from({ length: 12 }, () => api.ask(QUESTION)));
    const underWay = askMany();
    await Promise.all(names.map((name) => deployment.stop(name, 'SIGKILL')));
    for (const run of await underWay) expect(run.status).toBe('answered');

    for (const run of await askMany()) {
      expect(run).toMatchObject({ answer: QUOTE, grade: null });
      expect(run.degraded.map(({ component }) => component).sort()).toEqual(['evaluator', 'research']);
    }
  });
}
