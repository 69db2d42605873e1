import { randomUUID } from 'node:crypto';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import {
  defaultTuning as tuning,
  EmbeddingSettings,
  ragAddress,
  ragMessages,
  systemCaller,
} from '@shirabe/contracts';
import { getJob, migrate, openDatabase, storeUpload } from '@shirabe/database';
import { connect, inProcessTransport, startService, systemCall } from '@shirabe/messaging';
import { createEmbedder, createEmbedders } from '@shirabe/models';
import { createLog } from '@shirabe/telemetry';
import { eventually, onEachDatabase, startEmbeddingServer } from '@shirabe/testing';
import { RagModule } from '../rag.module.ts';

// Real services and databases. The models are a stand-in server's, whose vectors differ for each name.

const collection = 'test';
const call = () => systemCall(new AbortController().signal);
const textOf = (id) => `The ${id} is inspected.`;

onEachDatabase('an embedding model', (newDatabase) => {
  let address, db, server, replicas;

  async function startReplica(model, further = { large: { model: 'large', dimensions: 48 } }) {
    const settings = (fields) => EmbeddingSettings.parse({ base_url: server.url, ...fields });
    const options = { cache: '', retryMs: 50 };
    const embedder = createEmbedder(settings({ model }), options);
    const named = Object.entries(further).map(([name, fields]) => [name, settings(fields)]);
    const embedders = createEmbedders(Object.fromEntries(named), () => options);
    const [transport, log] = [inProcessTransport(), createLog('silent')];
    const module = RagModule.register(
      { service: collection, description: '' },
      { ...address, db, embedder, embedders, log },
    );
    const service = await startService(module, transport, log);
    const rag = connect(transport, ragAddress(collection), ragMessages);
    const replica = {
      rag,
      async send(...ids) {
        const id = randomUUID();
        for (const [position, name] of ids.entries())
          await storeUpload(db, {
            id,
            position,
            bytes: Buffer.from(textOf(name)),
            fields: { id: name, file_name: null },
          });
        return (await rag.ingest({ collection, upload_id: id }, call())).job_id;
      },
      add: async (...ids) => done(await replica.send(...ids)),
      choose: (embedding_model) => rag.patchCollection({ collection, patch: { embedding_model } }, call()),
      vectors: async () => (await rag.getCollection({ collection }, call())).vectors,
      /** The document that vectors put first, and all that is degraded. */
      async nearest(query) {
        const { matches, stages, degraded } = await rag.search(
          { collection, query, k: 50, tuning, explain: true },
          call(),
        );
        const first = matches.find(({ passage }) => passage.id === stages.vectors[0]?.passage_id);
        return [first?.passage.document_id, ...degraded.map(({ detail }) => detail)];
      },
      async close() {
        replicas.delete(replica);
        await service.close();
        await Promise.all([embedder.close(), embedders.close()]);
      },
    };
    replicas.add(replica);
    return replica;
  }
  const done = (id) =>
    eventually(async () => expect((await getJob(db, systemCaller, id)).status).toBe('done'));
  const passagesSent = (model) =>
    server.requests.flatMap(({ body, texts }) =>
      body.model === model ? texts.filter((text) => text.endsWith('is inspected.')) : [],
    );
  const vectorIndexes = () =>
    db.selectFrom('indexes').selectAll().where('kind', '=', 'vector').orderBy('id').execute();

  beforeEach(async () => {
    address = await newDatabase();
    db = openDatabase(address);
    await migrate(db);
    server = await startEmbeddingServer({ dimensions: 64 });
    replicas = new Set();
  });
  afterEach(async () => {
    await Promise.all([...replicas].map((replica) => replica.close()));
    await Promise.all([server.close(), db.destroy()]);
  });

  test('that always fails on one text still serves the rest, and the document is named', async () => {
    const replica = await startReplica('small');
    server.script = ({ texts }) => (texts.includes(textOf('gearbox')) ? { status: 500 } : undefined);
    const job = await replica.send('compressor', 'gearbox', 'turbine');
    await eventually(async () => expect(await replica.nearest('turbine')).toEqual(['turbine']));
    expect(await getJob(db, systemCaller, job)).toMatchObject({
      status: 'done',
      warnings: [{ id: 'gearbox', code: 'not_embedded', detail: expect.stringContaining('answered 500') }],
    });

    server.script = () => undefined;
    await done((await replica.rag.reindex({ collection, job_id: 'again' }, call())).job_id);
    expect(await replica.nearest('gearbox')).toEqual(['gearbox']);
  });

  test('is changed beside the old one, which serves and takes changes until the swap, and is then dropped', async () => {
    const replica = await startReplica('small');
    await replica.add('compressor', 'turbine', 'gearbox');
    const held = Promise.withResolvers();
    server.script = ({ body, texts }) =>
      body.model === 'large' && texts.includes(textOf('turbine')) ? held.promise : undefined;
    await replica.choose('large');
    await eventually(() => expect(passagesSent('large')).toContain(textOf('turbine')));

    const added = await replica.send('flywheel');
    await replica.rag.deleteDocument({ collection, id: 'gearbox' }, call());
    expect(await replica.vectors()).toMatchObject({ status: 'building', model: 'small' });
    expect(await replica.nearest('turbine')).toEqual(['turbine']);

    held.resolve(undefined);
    await done(added);
    expect(await replica.nearest('flywheel')).toEqual(['flywheel']);
    await eventually(async () =>
      expect(await replica.vectors()).toMatchObject({ status: 'ready', model: 'large' }),
    );
    for (const id of ['compressor', 'turbine', 'flywheel']) expect(await replica.nearest(id)).toEqual([id]);
    expect(await replica.nearest('gearbox')).not.toContain('gearbox');

    await db.updateTable('indexes').set({ used_at: 0 }).execute();
    await eventually(async () => expect(await vectorIndexes()).toMatchObject([{ dimensions: 48 }]));
    expect(await db.selectFrom('embeddings').select('model').distinct().execute()).toHaveLength(1);
  });

  test('that is unknown is refused, and one that fails or leaves the config is named while the old one serves', async () => {
    const replica = await startReplica('small');
    await replica.add('compressor', 'turbine');
    await expect(replica.choose('huge')).rejects.toThrow('Choose from default, large');

    server.script = ({ body }) => (body.model === 'large' ? { status: 404 } : undefined);
    await replica.choose('large');
    expect(await replica.nearest('turbine')).toEqual([
      'turbine',
      expect.stringContaining('earlier model, small'),
    ]);
    expect(await replica.vectors()).toMatchObject({ status: 'unavailable', model: 'small' });

    await replica.close();
    const without = await startReplica('small', {});
    await without.add('flywheel');
    expect(await without.nearest('flywheel')).toEqual([
      'flywheel',
      expect.stringContaining('not in this service'),
    ]);
  });

  test('that is being replaced catches up with what it missed, and serves again', async () => {
    const replica = await startReplica('small');
    await replica.add('compressor');
    server.script = ({ body }) => (body.model === 'large' ? { status: 404 } : undefined);
    await replica.choose('large');
    server.script = ({ body }) => ({ status: body.model === 'large' ? 404 : 401 });
    await replica.add('turbine');
    server.script = ({ body }) => (body.model === 'large' ? { status: 404 } : undefined);
    await eventually(async () => expect((await replica.nearest('turbine'))[0]).toBe('turbine'));
  });

  test('that its server swaps for another gets an index of its own, and no stored vector of the old', async () => {
    const before = await startReplica('small');
    await before.add('compressor', 'turbine');
    await before.close();
    server.weights = 'retrained';
    const after = await startReplica('small');
    await eventually(async () => expect(await after.nearest('turbine')).toEqual(['turbine']));
    expect(passagesSent('small')).toHaveLength(4);
  });

  test('may differ between replicas in a rolling upgrade, and each keeps its own index', async () => {
    const old = await startReplica('small');
    await old.add('compressor');
    const upgraded = await startReplica('better');
    await upgraded.add('turbine');
    for (const replica of [old, upgraded])
      await eventually(async () => expect(await replica.nearest('turbine')).toEqual(['turbine']));
    expect(await vectorIndexes()).toHaveLength(2);
  });

  test('is not asked again by a reindex', async () => {
    const replica = await startReplica('small');
    await replica.add('compressor', 'turbine');
    await done((await replica.rag.reindex({ collection, job_id: 'again' }, call())).job_id);
    expect(await getJob(db, systemCaller, 'again')).toMatchObject({ total: 2, completed: 2 });
    expect(await vectorIndexes()).toHaveLength(2);
    expect(await replica.nearest('turbine')).toEqual(['turbine']);
    expect(passagesSent('small')).toHaveLength(2);
  });

  test.each(['from the first call', 'later'])(
    'makes a job wait out 429s that come %s, and the job says why',
    async (when) => {
      const tooMany = () => ({ status: 429, headers: { 'retry-after': '1' } });
      if (when !== 'later') server.script = tooMany;
      const replica = await startReplica('small');
      if (when === 'later') await replica.add('compressor');
      server.script = tooMany;
      const id = await replica.send('turbine');
      await eventually(async () =>
        expect(await getJob(db, systemCaller, id)).toMatchObject({
          status: 'running',
          error: { detail: expect.stringMatching(/429|rate/) },
        }),
      );
      server.script = () => undefined;
      await done(id);
      expect(await getJob(db, systemCaller, id)).toMatchObject({ completed: 1, error: null });
      expect(await replica.nearest('turbine')).toEqual(['turbine']);
    },
  );
});
