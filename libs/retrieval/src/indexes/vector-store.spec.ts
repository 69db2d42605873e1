import { createHash, randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { openPostgres, openSqlite } from '@shirabe/database';
import {
  chromaProgram,
  describeWith,
  postgresServer,
  qdrantProgram,
  startChroma,
  startPostgres,
  startQdrant,
} from '@shirabe/testing';
import { chromaServer } from './chroma.ts';
import { postgresVectorStore } from './postgres-vectors.ts';
import { qdrantServer } from './qdrant.ts';
import { sqliteVecStore } from './sqlite-vec.ts';
import { cosine } from './vector-store.ts';

const DIMENSIONS = 16;
const range = (count, from = 1) => Array.from({ length: count }, (_, at) => from + at);
const idsOf = (candidates) => candidates.map(({ passage_id }) => passage_id);

/** Scattered evenly, and the same in every run. */
const vectors = range(6_001, 0).map((id) => {
  const bytes = createHash('shake128', { outputLength: DIMENSIONS }).update(String(id)).digest();
  const raw = Float32Array.from(bytes, (byte) => byte - 127.5);
  const length = Math.hypot(...raw);
  return raw.map((value) => value / length);
});
const query = vectors[0];
const pointsOf = (ids) => ids.map((passageId) => ({ passageId, vector: vectors[passageId] }));
const byNearness = (ids) => ids.toSorted((a, b) => cosine(query, vectors[b]) - cosine(query, vectors[a]));

/** `start` gives `open(id)`, for a handle on the index with that id, and `stop()`. */
function contract(start) {
  let backEnd;
  let id = 0;
  let store;
  beforeAll(async () => void (backEnd = await start()));
  afterAll(() => backEnd.stop());
  beforeEach(() => (store = backEnd.open(++id)).create(DIMENSIONS));
  afterEach(() => store.drop());

  test('a new index is empty', async () => {
    await store.upsert([]);
    await store.remove([]);
    expect(await store.count()).toBe(0);
    expect(await store.nearest(query, 5)).toEqual([]);
    expect(await store.nearest(query, 5, [1])).toEqual([]);
  });

  test('the nearest come first, scored by cosine', async () => {
    await store.upsert(pointsOf(range(50)));
    expect(await store.nearest(query, 1_000)).toEqual(
      byNearness(range(50)).map((id) => ({
        passage_id: id,
        score: expect.closeTo(cosine(query, vectors[id]), 4),
      })),
    );
  });

  test('a point that is written again is replaced, whatever the size of its id', async () => {
    const passageId = Number.MAX_SAFE_INTEGER;
    await store.upsert([{ passageId, vector: vectors[1] }]);
    await store.upsert([{ passageId, vector: query }]);
    expect(await store.count()).toBe(1);
    expect(await store.nearest(query, 5, [passageId])).toEqual([
      { passage_id: passageId, score: expect.closeTo(1, 4) },
    ]);
  });

  test('removed points leave no gap in a page, and unknown ids are ignored', async () => {
    await store.upsert(pointsOf(range(300)));
    const ranked = byNearness(range(300));
    await store.remove([...ranked.slice(0, 250), ranked[0], ...range(6_000, 1_000)]);
    expect(await store.count()).toBe(50);
    expect(idsOf(await store.nearest(query, 20))).toEqual(ranked.slice(250, 270));
    expect(idsOf(await store.nearest(query, 20, ranked.slice(0, 251)))).toEqual([ranked[250]]);
  });

  test('in a large index, a filter of any length applies before the cut', async () => {
    await store.upsert(pointsOf(range(6_000)));
    expect(await store.count()).toBe(6_000);
    const ranked = byNearness(range(6_000));
    const found = async (k, among?) => idsOf(await store.nearest(query, k, among));

    const page = new Set(await found(1_000));
    expect(page.size).toBe(1_000);
    expect(ranked.slice(0, 1_000).filter((id) => page.has(id)).length).toBeGreaterThanOrEqual(980);

    const farthest = ranked.slice(-150);
    const unknown = range(100_000, 10_000);
    expect(await found(100, farthest)).toEqual(farthest.slice(0, 100));
    expect(await found(100, ranked.slice(-3_000))).toEqual(ranked.slice(-3_000, -2_900));
    expect(await found(100, [...farthest.slice(50), ...unknown, ...farthest])).toEqual(
      farthest.slice(0, 100),
    );
    expect(await found(10, [...ranked.slice(5), ...unknown])).toEqual(ranked.slice(5, 15));
    expect(await found(10, [])).toEqual([]);
  });

  test('passages with one and the same vector fill a filtered page', async () => {
    await store.upsert([
      ...range(500).map((passageId) => ({ passageId, vector: vectors[1] })),
      ...pointsOf(range(100, 501)),
    ]);
    const page = await store.nearest(query, 100, range(150, 200));
    expect(new Set(idsOf(page)).size).toBe(100);
    for (const { score } of page) expect(score).toBeCloseTo(cosine(query, vectors[1]), 4);
  });

  test('two replicas can create one index at once, and creating it again keeps its points', async () => {
    await store.drop();
    await Promise.all([store.create(DIMENSIONS), backEnd.open(id).create(DIMENSIONS)]);
    await store.upsert(pointsOf([1]));
    await backEnd.open(id).create(DIMENSIONS);
    expect(await store.count()).toBe(1);
  });

  test('a missing index is reported, and no write brings it back', async () => {
    await store.drop();
    await store.remove([1]);
    await expect(store.upsert(pointsOf([1]))).rejects.toBeDefined();
    await expect(store.nearest(query, 1)).rejects.toBeDefined();
    expect(await store.count()).toBeUndefined();
  });

  test('a replica follows an index that another has made again', async () => {
    await store.upsert(pointsOf([1]));
    await store.nearest(query, 1);
    const other = backEnd.open(id);
    await other.drop();
    await other.create(DIMENSIONS);
    await store.upsert(pointsOf([2]));
    expect(idsOf(await store.nearest(query, 5))).toEqual([2]);
  });

  test('indexes keep apart', async () => {
    const other = backEnd.open(++id);
    await other.create(DIMENSIONS);
    await other.upsert(pointsOf([1, 2]));
    await store.upsert(pointsOf([1]));
    await other.drop();
    expect(idsOf(await store.nearest(query, 5))).toEqual([1]);
  });

  test('searches go on while other points come and go', async () => {
    await store.upsert(pointsOf(range(20)));
    let writing = true;
    const writes = (async () => {
      for (const round of range(4)) {
        await store.upsert(pointsOf(range(100, round * 100)));
        await store.remove(range(100, round * 100));
      }
    })().finally(() => (writing = false));
    const searches = range(3).map(async () => {
      while (writing) expect(await store.nearest(query, 20, range(1_100))).toHaveLength(20);
    });
    await Promise.all([writes, ...searches]);
  });
}

function onServer(start, connect) {
  const run = randomUUID();
  return async () => {
    const { url, key, stop } = await start();
    const server = connect({ url, key });
    return { open: (id) => server.open(`shirabe-${run}-${id}`), stop };
  };
}

describe('sqlite-vec', () =>
  contract(() => {
    const db = openSqlite(':memory:');
    return { open: (id) => sqliteVecStore(db, id), stop: () => db.destroy() };
  }));

describeWith(postgresServer, 'a scan in PostgreSQL', () =>
  contract(async () => {
    const { url, stop } = await startPostgres();
    const db = openPostgres(url);
    return { open: (id) => postgresVectorStore(db, id), stop: () => db.destroy().then(stop) };
  }),
);

describeWith(qdrantProgram, 'Qdrant', () => contract(onServer(startQdrant, qdrantServer)));

describeWith(chromaProgram, 'Chroma', () => contract(onServer(startChroma, chromaServer)));
