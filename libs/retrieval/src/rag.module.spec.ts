import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import {
  defaultTuning as tuning,
  EmbeddingSettings,
  ragAddress,
  ragMessages,
  systemCaller as admin,
} from '@shirabe/contracts';
import { findCollection, getJob, migrate, openDatabase, storeUpload } from '@shirabe/database';
import { connect, inProcessTransport, startService, systemCall } from '@shirabe/messaging';
import { createEmbedder } from '@shirabe/models';
import { createLog } from '@shirabe/telemetry';
import { eventually, onEachDatabase } from '@shirabe/testing';
import * as fc from 'fast-check';
import { acceptUpload } from './ingestion/accept.ts';
import { RagModule } from './rag.module.ts';

// A real service on a real database, with its parser and search workers, and by keyword alone.

const transport = inProcessTransport();
const rag = connect(transport, ragAddress('test'), ragMessages);
const as = (caller) => ({ ...systemCall(new AbortController().signal), caller });
const member = (role, ...groups) => ({ subject: `a ${role}`, role, groups });
let db;
let service;
let collection;

async function send(documents, caller = admin) {
  const id = randomUUID();
  for (const [position, { text, ...fields }] of documents.entries()) {
    await storeUpload(db, { id, position, bytes: Buffer.from(text), fields: { ...fields, file_name: null } });
  }
  return (await rag.ingest({ collection, upload_id: id }, as(caller))).job_id;
}
const finished = (id) =>
  eventually(async () => {
    const job = await getJob(db, admin, id);
    expect(job.status).toBe('done');
    return job;
  });
const add = async (documents, caller?) => finished(await send(documents, caller));
const search = (query, caller = admin, more = {}) =>
  rag.search({ collection, query, k: 20, tuning, ...more }, as(caller));
const found = async (query, caller?) =>
  (await search(query, caller)).matches.map(({ passage }) => passage.text).sort();
async function newCollection() {
  collection = randomUUID();
  await rag.createCollection({ name: collection, description: '', service: 'test' }, as(admin));
}

onEachDatabase('a RAG service', (newDatabase) => {
  beforeAll(async () => {
    const address = await newDatabase();
    db = openDatabase(address);
    await migrate(db);
    const log = createLog('silent');
    const embedder = createEmbedder(EmbeddingSettings.parse({ model: 'none' }), { cache: '' });
    service = await startService(
      RagModule.register({ service: 'test', description: '' }, { ...address, db, embedder, log }),
      transport,
      log,
    );
  });
  beforeEach(newCollection);
  afterAll(async () => {
    await service.close();
    await db.destroy();
  });

  describe('permissions', () => {
    const outsider = member('reader', 'sales');
    const secret = { id: 'plan', text: 'The zeppelin launches in May.', groups: ['lab'] };

    test('a document that the caller may not read is in no hit, count, probe, spelling or list', async () => {
      await add([secret]);
      const [{ passage }] = (await search('zeppelin', member('reader', 'lab'))).matches;

      const call = as(outsider);
      expect(await found('zeppelin', outsider)).toEqual([]);
      expect(await rag.passages({ ids: [passage.id] }, call)).toEqual([]);
      expect(await rag.probe({ collections: [collection], query: 'zeppelin', tuning }, call)).toMatchObject([
        { has_documents: false, matched: [] },
      ]);
      expect(await rag.spell({ collections: [collection], words: ['zepelin'] }, call)).toEqual([]);
      expect(await rag.spell({ collections: [collection], words: ['zepelin'] }, as(admin))).toMatchObject([
        { spelling: 'zeppelin' },
      ]);
      expect(await rag.getCollection({ collection }, call)).toMatchObject({ documents: 0, passages: 0 });
      expect((await rag.listDocuments({ collection, limit: 10 }, call)).items).toEqual([]);
      await expect(rag.getDocument({ collection, id: 'plan' }, call)).rejects.toMatchObject({
        code: 'not_found',
      });
    });

    test('the collection must admit the caller too', async () => {
      await add([secret]);
      await rag.patchCollection({ collection, patch: { groups: ['board'] } }, as(admin));
      await expect(search('zeppelin', member('reader', 'lab'))).rejects.toMatchObject({ code: 'not_found' });
      expect(await found('zeppelin', member('reader', 'board'))).toEqual([]);
      expect(await found('zeppelin', member('reader', 'board', 'lab'))).toEqual([secret.text]);
    });

    test('new groups hold as soon as the write is accepted, even if its text then fails, and withdraw what was derived', async () => {
      await add([{ ...secret, groups: [] }]);
      const [{ passage }] = (await search('zeppelin', outsider)).matches;
      const sources = [{ service: 'test', document_key: passage.document_key, version: passage.version }];
      expect(await rag.withdrawn({ sources }, as(outsider))).toEqual([]);

      await send([{ ...secret, text: '' }]);
      expect(await found('zeppelin', outsider)).toEqual([]);
      expect(await rag.withdrawn({ sources }, as(outsider))).toEqual(sources);
    });

    test('a write that opens a document up never shows the text that it replaces', async () => {
      await add([secret]);
      await add([{ ...secret, text: ' ', groups: [] }]);
      expect(await found('zeppelin', outsider)).toEqual([]);
      await add([{ id: secret.id, text: 'The zeppelin is public.' }]);
      expect(await found('zeppelin', outsider)).toEqual(['The zeppelin is public.']);
    });

    test('the same text sent again with other groups goes to those groups', async () => {
      await add([secret]);
      expect(await add([{ ...secret, groups: ['sales'] }])).toMatchObject({ unchanged: 1 });
      expect(await found('zeppelin', outsider)).toEqual([secret.text]);
      expect(await found('zeppelin', member('reader', 'lab'))).toEqual([]);
    });

    test('a writer can neither replace nor delete what it may not read, and a reader writes nothing', async () => {
      await add([secret]);
      const writer = member('writer', 'sales');
      expect((await add([{ id: 'plan', text: 'Overwritten.', groups: [] }], writer)).failures).toMatchObject([
        { code: 'not_found' },
      ]);
      await expect(rag.deleteDocument({ collection, id: 'plan' }, as(writer))).rejects.toMatchObject({
        code: 'not_found',
      });
      await expect(send([{ id: 'note', text: 'A note.' }], outsider)).rejects.toMatchObject({
        code: 'forbidden',
      });
      expect(await rag.getDocument({ collection, id: 'plan' }, as(admin))).toMatchObject(secret);
    });
  });

  test('after any order of writes and deletes, search holds exactly the last word on each document', async () => {
    const step = fc.record({
      id: fc.constantFrom('a', 'b'),
      text: fc.constantFrom('one', 'two', 'three', null),
      waits: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), async (steps) => {
        await newCollection();
        const expected = new Map();
        const jobs = [];
        for (const { id, text, waits } of steps) {
          if (text !== null) {
            expected.set(id, `Pump ${id} ${text}.`);
            jobs.push(await send([{ id, text: expected.get(id) }]));
            if (waits) await finished(jobs.at(-1));
          } else if (expected.delete(id)) await rag.deleteDocument({ collection, id }, as(admin));
        }
        for (const job of jobs) expect(await finished(job)).toMatchObject({ total: 1, completed: 1 });
        expect(await found('pump')).toEqual([...expected.values()].sort());
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test('a job that is out of attempts lists the documents that it never got to', async () => {
    const id = randomUUID();
    await db.transaction().execute(async (trx) => {
      await storeUpload(trx, {
        id,
        position: 0,
        bytes: Buffer.from('A pump.'),
        fields: { id: 'a', file_name: null },
      });
      await acceptUpload(trx, admin, await findCollection(trx, admin, collection), id);
      await trx.updateTable('jobs').set({ attempts: 5 }).where('id', '=', id).execute();
    });
    await eventually(async () =>
      expect(await getJob(db, admin, id)).toMatchObject({ status: 'failed', failures: [{ id: 'a' }] }),
    );
  });

  test('deleting a collection cancels its uploads', async () => {
    const id = await send(Array.from({ length: 200 }, (_, n) => ({ id: String(n), text: 'A pump.' })));
    await rag.deleteCollection({ collection }, as(admin));
    expect(await getJob(db, admin, id)).toMatchObject({ status: 'cancelled', unchanged: 0 });
  });

  test('a new title is searched under', async () => {
    await add([{ id: 'a', title: 'Balloon', text: 'It launches in May.' }]);
    await rag.patchDocument({ collection, id: 'a', patch: { title: 'Zeppelin' } }, as(admin));
    await eventually(async () => expect(await found('zeppelin')).toEqual(['It launches in May.']));
    expect(await found('balloon')).toEqual([]);
  });

  test('an index made by another tokeniser is rebuilt from the database', async () => {
    await add([{ id: 'a', text: 'The pump works.' }]);
    await db.updateTable('indexes').set({ made_by: 'an older tokeniser' }).execute();
    await eventually(async () =>
      expect(await search('pump')).toMatchObject({
        matches: [{ passage: { document_id: 'a' } }],
        degraded: [],
      }),
    );
    await db.updateTable('indexes').set({ used_at: 0 }).execute();
    const { id } = await db
      .selectFrom('collections')
      .select('id')
      .where('name', '=', collection)
      .executeTakeFirst();
    await eventually(async () =>
      expect(
        await db.selectFrom('indexes').selectAll().where('collection_id', '=', id).execute(),
      ).toHaveLength(1),
    );
  });

  test('each stage can report its candidates', async () => {
    await add([{ id: 'a', text: 'The pump works.' }]);
    const { matches, stages } = await search('pump', admin, { explain: true });
    const candidates = [{ passage_id: matches[0].passage.id }];
    expect(stages).toMatchObject({ keywords: candidates, vectors: [], fused: candidates });
  });
});
