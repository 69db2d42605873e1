import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import {
  defaultTuning as tuning,
  EmbeddingSettings,
  ragAddress,
  ragMessages,
  systemCaller as admin,
} from '@shirabe/contracts';
import { findCollection, getJob, inTurn, migrate, openDatabase, storeUpload } from '@shirabe/database';
import { connect, inProcessTransport, startService, systemCall } from '@shirabe/messaging';
import { createEmbedder } from '@shirabe/models';
import { createLog } from '@shirabe/telemetry';
import { eventually, onEachDatabase, startEmbeddingServer } from '@shirabe/testing';
import * as fc from 'fast-check';
import { chooseKeywords } from './indexes/choice.ts';
import { addKeywordIndex } from './indexes/records.ts';
import { acceptUpload } from './ingestion/accept.ts';
import { cancelJob } from './ingestion/job-control.ts';
import { RagModule } from './rag.module.ts';
import { acceptReindex } from './upkeep/reindex.ts';

// A real service on a real database, with its parser and search workers, and a stand-in for an embedding server.

const transport = inProcessTransport();
const rag = connect(transport, ragAddress('test'), ragMessages);
const as = (caller) => ({ ...systemCall(new AbortController().signal), caller });
const member = (role, ...groups) => ({ subject: `a ${role}`, role, groups });
let db;
let service;
let embeddings;
let embedder;
let collection;

async function store(on, id, documents) {
  for (const [position, { text, ...fields }] of documents.entries()) {
    await storeUpload(on, { id, position, bytes: Buffer.from(text), fields: { ...fields, file_name: null } });
  }
}
async function send(documents, caller = admin) {
  const id = randomUUID();
  await store(db, id, documents);
  return (await rag.ingest({ collection, upload_id: id }, as(caller))).job_id;
}
const ended = (id, status = /done|failed|cancelled/) =>
  eventually(async () => {
    const job = await getJob(db, admin, id);
    expect(job.status).toMatch(status);
    return job;
  });
const finished = (id) => ended(id, /done/);
const cancel = (job_id, caller = admin) => rag.cancelJob({ collection, job_id }, as(caller));
const retry = (job_id, caller = admin) => rag.retryJob({ collection, job_id }, as(caller));
const add = async (documents, caller?) => finished(await send(documents, caller));
const search = (query, caller = admin, more = {}) =>
  rag.search({ collection, query, k: 20, tuning, ...more }, as(caller));
const found = async (query, caller?) =>
  (await search(query, caller)).matches
    .flatMap(({ passage, matched }) => (matched.length > 0 ? passage.text : []))
    .sort();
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
    embeddings = await startEmbeddingServer();
    embedder = createEmbedder(EmbeddingSettings.parse({ model: 'words', base_url: embeddings.url }), {
      cache: '',
    });
    service = await startService(
      RagModule.register({ service: 'test', description: '' }, { ...address, db, embedder, log }),
      transport,
      log,
    );
  });
  beforeEach(newCollection);
  afterAll(async () => {
    await service.close();
    await Promise.all([embedder.close(), embeddings.close(), db.destroy()]);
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

  test('after any order of adds, updates, deletes, cancels and retries, search holds exactly the current documents', async () => {
    const id = fc.constantFrom('a', 'b');
    const text = fc.constantFrom('one', 'two', 'three');
    const step = fc.oneof(
      { weight: 4, arbitrary: fc.record({ id, text, then: fc.constantFrom('wait', 'go on', 'cancel') }) },
      { weight: 1, arbitrary: fc.record({ deleted: id }) },
      { weight: 2, arbitrary: fc.record({ retried: fc.nat() }) },
    );
    const seen = { cancelled: 0, retried: 0, refused: 0 };
    const succeeds = (call, ...codes) =>
      call.then(
        () => true,
        (error) => (codes.includes(error.code) ? false : Promise.reject(error)),
      );

    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 10 }), async (steps) => {
        await newCollection();
        // The writes of each document since its last delete. Whether one was made current is its job's to say.
        const writes = new Map([
          ['a', []],
          ['b', []],
        ]);
        const cancelled = [];
        for (const one of steps) {
          if ('deleted' in one) {
            await succeeds(rag.deleteDocument({ collection, id: one.deleted }, as(admin)), 'not_found');
            writes.set(one.deleted, []);
          } else if ('retried' in one) {
            const [write] = cancelled.splice(one.retried % cancelled.length, 1);
            if (!write) continue;
            const isRetried = await succeeds(retry(write.job), 'conflict');
            expect(isRetried).toBe(writes.get(write.id).at(-1) === write && !write.wasDone);
            seen[isRetried ? 'retried' : 'refused']++;
          } else {
            const write = { id: one.id, text: `Pump ${one.id} ${one.text}.`, job: '', wasDone: false };
            write.job = await send([{ id: write.id, text: write.text }]);
            writes.get(write.id).push(write);
            if (one.then === 'wait') await finished(write.job);
            if (one.then === 'cancel' && (await succeeds(cancel(write.job), 'conflict'))) {
              write.wasDone = (await getJob(db, admin, write.job)).completed === 1;
              cancelled.push(write);
              seen.cancelled++;
            }
          }
        }

        const expected = [];
        for (const sequence of writes.values()) {
          const jobs = await Promise.all(sequence.map(({ job }) => ended(job)));
          // An overtaken write counts as unchanged, and so does one whose text was already current.
          const current = sequence.findLast((_, at) => jobs[at].completed > jobs[at].unchanged);
          if (jobs.at(-1)?.completed === 1) expect(current.text).toBe(sequence.at(-1).text);
          if (current) expected.push(current.text);
        }
        const { matches, stages, degraded } = await search('pump', admin, { explain: true });
        expect(matches.map(({ passage }) => passage.text).sort()).toEqual(expected);
        const passages = matches.map(({ passage }) => passage.id).sort();
        for (const stage of [stages.keywords, stages.vectors])
          expect(stage.map(({ passage_id }) => passage_id).sort()).toEqual(passages);
        expect(degraded).toEqual([]);
      }),
      { seed: 1, numRuns: 25 },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
  });

  describe('a job', () => {
    const writer = member('writer');
    const storedTexts = async () =>
      (await db.selectFrom('files').select('bytes').execute()).map(({ bytes }) =>
        Buffer.from(bytes).toString(),
      );

    /** An upload that no worker gets to. */
    async function queued(documents, caller = admin, due_at = Date.now() + 3_600_000, more = {}) {
      const id = randomUUID();
      await inTurn(db, ragAddress('test'), async (trx) => {
        await store(trx, id, documents);
        await acceptUpload(trx, caller, await findCollection(trx, caller, collection), id);
        await trx
          .updateTable('jobs')
          .set({ due_at, ...more })
          .where('id', '=', id)
          .execute();
      });
      return id;
    }
    const pumps = (...ids) => ids.map((id) => ({ id, text: `Pump ${id} of ${collection}.` }));

    test('that is retried takes only what has not been written or deleted since', async () => {
      const documents = pumps('a', 'b', 'c');
      const id = await queued(documents);
      await cancel(id);
      await add([{ id: 'a', text: 'Pump a, later.' }]);
      await rag.deleteDocument({ collection, id: 'b' }, as(admin));
      await eventually(async () => expect(await storedTexts()).not.toContain(documents[1].text));

      await retry(id);
      expect(await finished(id)).toMatchObject({ total: 3, completed: 3, unchanged: 2, failures: [] });
      expect(await found('pump')).toEqual(['Pump a, later.', documents[2].text]);
    });

    test('that is out of attempts lists the documents that it never got to, and can be retried', async () => {
      const id = await queued(pumps('a'), admin, Date.now(), { attempts: 5 });
      expect(await ended(id)).toMatchObject({ status: 'failed', failures: [{ id: 'a' }] });
      await retry(id);
      expect(await finished(id)).toMatchObject({ completed: 1, failures: [], error: null });
    });

    test('keeps its bytes for a retry no longer than a week', async () => {
      const documents = pumps('a');
      const id = await queued(documents);
      await cancel(id);
      const created_at = new Date(Date.now() - 8 * 86_400_000).toISOString();
      await db.updateTable('versions').set({ created_at }).where('job_id', '=', id).execute();
      await eventually(async () => expect(await storedTexts()).not.toContain(documents[0].text));
      await expect(retry(id)).rejects.toMatchObject({ code: 'conflict' });
    });

    test("is its sender's and the admin's alone, and retries no document that the caller may not read", async () => {
      const id = await queued([...pumps('a'), { ...pumps('b')[0], groups: ['lab'] }], writer);
      await expect(cancel(id, { ...writer, subject: 'another' })).rejects.toMatchObject({
        code: 'not_found',
      });
      await expect(cancel(id, { ...writer, role: 'reader' })).rejects.toMatchObject({ code: 'forbidden' });
      await cancel(id, writer);
      await retry(id, writer);
      expect(await finished(id)).toMatchObject({ completed: 1, failures: [{ id: 'b', code: 'not_found' }] });
      await retry(id);
      expect(await finished(id)).toMatchObject({ completed: 2, unchanged: 0, failures: [] });
    });

    test.each(['queued', 'running'])('that is %s and that no replica takes says so', async (status) => {
      const id = await queued(pumps('a'), admin, Date.now() - 60_000, { status, owner: 'rag.absent' });
      expect((await getJob(db, admin, id)).error.detail).toContain('No replica of the service rag.absent');
    });

    test('to reindex can be cancelled, which leaves the old indexes in use, and retried', async () => {
      await add(pumps('a'));
      const row = await findCollection(db, admin, collection);
      const inUse = async () => (await chooseKeywords(db, row.id)).wanted.id;
      const before = await inUse();
      const id = randomUUID();
      await inTurn(db, ragAddress('test'), async (trx) => {
        await acceptReindex(trx, admin, row, id);
        await addKeywordIndex(trx, row.id);
        await cancelJob(trx, admin, row, id);
      });
      expect(await inUse()).toBe(before);
      await retry(id);
      expect(await finished(id)).toMatchObject({ completed: 1 });
      expect(await inUse()).not.toBe(before);
      expect(await found('pump')).toHaveLength(1);
    });

    test("of a source's sync deletes no document that is, or is about to be, someone else's", async () => {
      const ofSource = (documents) => documents.map((document) => ({ ...document, source: 'docs' }));
      await add([...ofSource(pumps('own', 'taken', 'tried')), ...pumps('theirs')]);
      await add([{ id: 'tried', text: '' }, ...ofSource([{ id: 'theirs', text: '' }])]);
      await queued(pumps('taken'));
      const changes = { deleted: ['own', 'taken', 'tried', 'theirs'], redated: [] };
      await rag.changeSourceDocuments({ collection, name: 'docs', changes }, as(writer));
      expect(await found('pump')).toEqual(pumps('taken', 'theirs').map(({ text }) => text));
      expect(
        (await rag.listSourceDocuments({ collection, name: 'docs', limit: 10 }, as(writer))).items,
      ).toEqual([]);
    });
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
    await db
      .updateTable('indexes')
      .set({ made_by: 'an older tokeniser' })
      .where('kind', '=', 'keyword')
      .execute();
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
        await db
          .selectFrom('indexes')
          .selectAll()
          .where('collection_id', '=', id)
          .where('kind', '=', 'keyword')
          .execute(),
      ).toHaveLength(1),
    );
  });

  test('each stage can report its candidates', async () => {
    await add([{ id: 'a', text: 'The pump works.' }]);
    const { matches, stages } = await search('pump', admin, { explain: true });
    const candidates = [{ passage_id: matches[0].passage.id }];
    expect(stages).toMatchObject({ keywords: candidates, vectors: candidates, fused: candidates });
  });
});
