import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { migrate, openDatabase } from '@shirabe/database';
import { onEachDatabase } from '@shirabe/testing';
import { nearestInScope } from './in-scope.ts';
import { openKeywordIndex, openVectorStores } from './stores.ts';

const COUNT = 100;
const ids = Array.from({ length: COUNT }, (_, at) => at + 1);
const scopeOf = (role, groups = []) => ({
  caller: { subject: 'ana', role, groups },
  service: 'test',
  collectionId: 1,
});
const everything = scopeOf('admin');
const idsOf = (candidates) => candidates.map(({ passage_id }) => passage_id);
let db;

/** One passage to a document. All but the last three belong to the group "lab". */
async function fill(address) {
  db = openDatabase(address);
  await migrate(db);
  const insert = (table, rows) => db.insertInto(table).values(rows).execute();
  await insert('rag_services', { name: 'test' });
  await insert('collections', { id: 1, name: 'test', service: 'test', description: '', created_at: '' });
  await insert(
    'documents',
    ids.map((key) => ({ key, collection_id: 1, id: String(key), sequence: 1 })),
  );
  await insert(
    'document_groups',
    ids.slice(0, -3).map((document_key) => ({ document_key, name: 'lab' })),
  );
  const version = {
    collection_id: 1,
    sequence: 1,
    state: 'current',
    job_id: '',
    file_id: '',
    metadata: '{}',
    created_at: '',
  };
  await insert(
    'versions',
    ids.map((id) => ({ ...version, id, document_key: id, source: id % 50 === 0 ? 'rare' : null })),
  );
  const passage = { collection_id: 1, position: 0, text_hash: '', location: '', text: '', search_text: '' };
  await insert(
    'passages',
    ids.map((id) => ({ ...passage, id, version_id: id })),
  );
}

/** `search` must rank the passages in order of their ids. */
function anyIndex(search, current) {
  test('gives the best k, best first', async () => {
    expect(idsOf(await search(everything, 3))).toEqual([1, 2, 3]);
  });

  test('gives a full page to a caller who may read only the worst matches', async () => {
    expect(idsOf(await search(scopeOf('reader', ['other']), 3))).toEqual([98, 99, 100]);
    expect(idsOf(await search(scopeOf('reader', ['other', 'lab']), 3))).toEqual([1, 2, 3]);
  });

  test('filters before the cut', async () => {
    expect(idsOf(await search({ ...everything, filter: { source: 'rare' } }, 3))).toEqual([50, 100]);
  });

  test('gives nothing of a collection that does not admit the caller', async () => {
    await db.insertInto('collection_groups').values({ collection_id: 1, name: 'board' }).execute();
    expect(await search(scopeOf('reader', ['lab']), 3)).toEqual([]);
  });

  test('leaves out removed passages and versions that are not current, and ignores unknown ids', async () => {
    await current().remove([1, 9999]);
    await current().remove([1]);
    await db.updateTable('versions').set({ state: 'pending' }).where('id', '=', 2).execute();
    expect(idsOf(await search(everything, 2))).toEqual([3, 4]);
  });
}

function keywordIndex() {
  let index;
  beforeEach(async () => {
    index = openKeywordIndex(db, 1);
    await index.create();
    const entry = (id) => ({
      passageId: id,
      terms: ['pump', `no_${id}`, ...Array(id).fill('filler')],
      words: [id === 1 ? 'secret' : 'seal'],
    });
    await index.add(ids.map(entry));
  });

  anyIndex(
    (scope, k) => index.search(['pump'], scope, k),
    () => index,
  );

  test('takes any term as data', async () => {
    expect(idsOf(await index.search(['a"b', 'OR', 'foo.bar', '*', '(', 'no_7'], everything, 5))).toEqual([7]);
  });

  test('counts the passages that hold a term', async () => {
    await index.remove([1]);
    expect([...(await index.frequencies(['pump', 'no_1', 'no_2']))].sort()).toEqual([
      ['no_2', 1],
      ['pump', COUNT - 1],
    ]);
  });

  test('has no count for a term that only hidden passages hold, however many they are', async () => {
    await index.remove([98, 99, 100]);
    await index.add([{ passageId: 100, terms: ['pump', 'no_100'], words: [] }]);
    const asked = ['pump', 'filler', 'no_1', 'no_100'];
    const counted = async (scope) => [...(await index.frequencies(asked, scope)).keys()].sort();
    expect(await counted(scopeOf('reader'))).toEqual(['no_100', 'pump']);
    expect(await counted({ ...scopeOf('reader', ['lab']), filter: { source: 'none' } })).toEqual(
      asked.toSorted(),
    );
  });

  test('counts a word only where the caller may read it', async () => {
    expect(await index.wordsStartingWith('s')).toEqual(['seal', 'secret']);
    expect(await index.countWord('secret', everything, 10)).toBe(1);
    expect(await index.countWord('secret', scopeOf('reader'), 10)).toBe(0);
  });

  test('scores by BM25, with statistics that follow additions and removals', async () => {
    await index.remove(ids.slice(3));
    await index.add([{ passageId: 4, terms: ['pump', 'no_4', ...Array(4).fill('filler')], words: [] }]);
    // Four passages of 3, 4, 5 and 6 terms, of which one holds the term, once.
    const expected = (Math.log(3.5 / 1.5) * 2.2) / (1 + 1.2 * (0.25 + (0.75 * 4) / 4.5));
    expect((await index.search(['no_2'], everything, 5))[0].score).toBeCloseTo(expected, 4);
  });
}

function vectorSearch() {
  const at = (degrees) =>
    Float32Array.of(Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180));
  let store;
  beforeEach(async () => {
    store = (await openVectorStores()).open(db, { id: 1, store: 'database', name: '' });
    await store.create(2);
    await store.upsert(ids.map((passageId) => ({ passageId, vector: at(passageId) })));
  });

  anyIndex(
    (scope, k) => nearestInScope(db, store, { vector: at(0), scope, k }),
    () => store,
  );
}

onEachDatabase('indexes', (newDatabase) => {
  beforeEach(async () => fill(await newDatabase()));
  afterEach(() => db.destroy());
  describe('of keywords', keywordIndex);
  describe('of vectors', vectorSearch);
});
