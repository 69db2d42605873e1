import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  defaultTuning as tuning,
  EmbeddingSettings,
  ragAddress,
  ragMessages,
  systemCaller,
} from '@shirabe/contracts';
import { getJob, migrate, openDatabase, storeUpload } from '@shirabe/database';
import { connect, inProcessTransport, startService, systemCall } from '@shirabe/messaging';
import { createEmbedder } from '@shirabe/models';
import { createLog } from '@shirabe/telemetry';
import * as testing from '@shirabe/testing';
import { RagModule } from '../rag.module.ts';

// A real service on each real store, with a stand-in for an embedding server.

const collection = 'test';
const READABLE = 11;
const reader = { subject: 'a reader', role: 'reader', groups: ['sales'] };
const HOSTILE = [
  `'; drop table passages; --`,
  `" OR zeppelin OR "`,
  `' or '1'='1`,
  'text:zep* NEAR(a b) NOT ^c',
  '%_\\ $1 ?',
  '{"$ne": null}',
  '$or',
  'a\0b',
];

function suite(start, isPostgres = false) {
  const folder = testing.scratchFolder();
  const transport = inProcessTransport();
  const rag = connect(transport, ragAddress(collection), ragMessages);
  const as = (caller) => ({ ...systemCall(new AbortController().signal), caller });
  const search = (query, caller, more = {}) =>
    rag.search({ collection, query, k: 10, tuning, explain: true, ...more }, as(caller));
  const idsIn = ({ matches }) => matches.map(({ passage }) => passage.document_id);
  const stops = [];
  let db;

  async function add(documents) {
    const id = randomUUID();
    for (const [position, { text, ...fields }] of documents.entries())
      await storeUpload(db, {
        id,
        position,
        bytes: Buffer.from(text),
        fields: { ...fields, file_name: 'a.md' },
      });
    await rag.ingest({ collection, upload_id: id }, as(systemCaller));
    return testing.eventually(async () => {
      const job = await getJob(db, systemCaller, id);
      expect(job.status).toBe('done');
      return job;
    });
  }

  beforeAll(async () => {
    const { stop, databaseUrl, vectors } = await start();
    const address = { databasePath: join(folder, 'test.db'), databaseUrl };
    db = openDatabase(address);
    await migrate(db);
    const log = createLog('silent');
    const embeddings = await testing.startEmbeddingServer({ dimensions: 32 });
    const embedder = createEmbedder(EmbeddingSettings.parse({ model: 'words', base_url: embeddings.url }), {
      cache: '',
    });
    const options = { ...address, db, embedder, vectors, log };
    const service = await startService(
      RagModule.register({ service: collection, description: '' }, options),
      transport,
      log,
    );
    stops.push(
      ...[service, embedder, embeddings].map((part) => () => part.close()),
      () => db.destroy(),
      stop,
    );

    const sections = Array.from(
      { length: READABLE * 99 },
      (_, n) => `# ${n}\n\nZeppelin hangar, zeppelin hangar.`,
    );
    await add([
      { id: 'hidden', groups: ['lab'], text: sections.join('\n\n'), metadata: { kind: 'plan' } },
      ...Array.from({ length: READABLE }, (_, n) => ({
        id: `open-${n}`,
        text: `Note ${n} is about lunch, parking, holidays, printers and, at its very end, a hangar.`,
        metadata: n < HOSTILE.length ? { [HOSTILE[n]]: HOSTILE[n] } : {},
      })),
    ]);
  });
  afterAll(async () => {
    for (const stop of stops) await stop?.();
  });

  test('a caller who may read the worst-matching 1% gets a full page, by keyword and by vector', async () => {
    expect(await rag.getCollection({ collection }, as(systemCaller))).toMatchObject({
      passages: READABLE * 100,
    });
    expect(idsIn(await search('zeppelin hangar', systemCaller))).toEqual(Array(10).fill('hidden'));
    const found = await search('zeppelin hangar', reader);
    expect(idsIn(found)).toEqual(Array(10).fill(expect.stringMatching(/^open/)));
    expect([found.stages.keywords.length, found.stages.vectors.length, found.degraded]).toEqual([
      READABLE,
      READABLE,
      [],
    ]);
  });

  test('a word that only hidden documents hold weighs what an unknown word does', async () => {
    const weights = async (word, caller) =>
      (await search(`${word} lunch`, caller)).weights.map(([, weight]) => weight);
    expect(await weights('zeppelin', reader)).toEqual(await weights('gondola', reader));
    expect(await weights('zeppelin', systemCaller)).not.toEqual(await weights('gondola', systemCaller));
  });

  test('questions, filters and groups that look like code are matched as text', async () => {
    for (const [n, text] of HOSTILE.entries()) {
      const caller = { ...reader, groups: [text] };
      const found = await search(text, caller);
      expect([idsIn(found).includes('hidden'), found.degraded]).toEqual([false, []]);
      expect(idsIn(await search('hangar', caller, { filter: { metadata: { [text]: text } } }))).toEqual([
        `open-${n}`,
      ]);
      for (const filter of [{ metadata: { kind: text } }, { source: text.replace('\0', '') }])
        expect(idsIn(await search('hangar', systemCaller, { filter }))).toEqual([]);
    }
  });

  if (isPostgres)
    test('an id or a metadata key that is too long to index fails alone', async () => {
      const long = Array.from({ length: 1000 }, (_, n) =>
        String.fromCodePoint(0x4e00 + ((n * n * 31) % 20_000)),
      ).join('');
      const job = await add([
        { id: long, text: 'A.' },
        { id: 'b', text: 'B.', metadata: { [long]: 1 } },
        { id: 'c', text: 'C.' },
      ]);
      expect(job).toMatchObject({
        completed: 1,
        failures: [
          { id: long, code: 'too_large' },
          { id: 'b', code: 'too_large' },
        ],
      });
    });
}

const onServer = (kind, start) => async () => {
  const { url, key, stop } = await start();
  return { stop, vectors: { [kind]: { url, key } } };
};

describe('SQLite', () => suite(() => ({})));
testing.describeWith(testing.postgresServer, 'PostgreSQL', () =>
  suite(async () => {
    const server = await testing.startPostgres();
    return { stop: server.stop, databaseUrl: await server.createDatabase() };
  }, true),
);
testing.describeWith(testing.qdrantProgram, 'Qdrant', () => suite(onServer('qdrant', testing.startQdrant)));
testing.describeWith(testing.chromaProgram, 'Chroma', () => suite(onServer('chroma', testing.startChroma)));
