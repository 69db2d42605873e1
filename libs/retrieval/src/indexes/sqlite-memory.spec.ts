import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { inSnapshot, openSqlite } from '@shirabe/database';
import { scratchFolder } from '@shirabe/testing';
import * as fc from 'fast-check';
import { sql } from 'kysely';
import { readPostings } from './fts5-postings.ts';
import { fts5Index } from './fts5.ts';
import { sqliteVecStore } from './sqlite-vec.ts';

const folder = scratchFolder();
let files = 0;
const TERMS = ['pump', 'seal', 'no_7', 'v1.2', '請求', '再'];
/** Each step removes some of what is there and adds `added` passages. A chunk of vectors holds 1,024. */
const steps = fc.array(
  fc.record({ added: fc.constantFrom(0, 1, 7, 600), removedEvery: fc.constantFrom(1, 3, 50, 5000) }),
  {
    minLength: 3,
    maxLength: 5,
  },
);

/** Has `compare` look through a reading connection of its own after every write, so that it could be out of date. */
async function afterEveryWrite(open, compare) {
  const property = fc.asyncProperty(steps, async (changes) => {
    const path = join(folder, `${++files}.db`);
    const [db, reader] = [openSqlite(path), openSqlite(path, { readonly: true })];
    const index = await open(db);
    let lastId = 0;
    for (const { added, removedEvery } of changes) {
      const removed = Array.from({ length: lastId }, (_, at) => at + 1).filter(
        (id) => id % removedEvery === 0,
      );
      await index.remove(removed);
      await index.add(Array.from({ length: added }, () => ++lastId));
      await compare(reader);
      await compare(reader);
    }
    await Promise.all([reader.destroy(), db.destroy()]);
  });
  await fc.assert(property, { seed: 5, numRuns: 5 });
}

const closeTo = (candidates) =>
  candidates.map(({ passage_id, score }) => ({ passage_id, score: expect.closeTo(score, 5) }));

test("keyword scores equal FTS5's own, however the index has changed since the last search", () =>
  afterEveryWrite(
    async (db) => {
      const index = fts5Index(db, 1);
      await index.create();
      const termsOf = (id) => [
        ...TERMS.flatMap((term, at) => (id % (at + 2) === 0 ? Array((id % 3) + 1).fill(term) : [])),
        ...Array((id * 37) % 200).fill('filler'),
      ];
      return {
        ...index,
        add: (ids) => index.add(ids.map((id) => ({ passageId: id, terms: termsOf(id), words: [] }))),
      };
    },
    (reader) =>
      inSnapshot(reader, async (snapshot) => {
        const { rows } = await sql`select rowid as passage_id, -bm25(terms_1) as score from terms_1
          where terms_1 match ${TERMS.map((term) => `"${term}"`).join(' OR ')} order by rowid`.execute(
          snapshot,
        );
        const scores = [...(await (await readPostings(snapshot, 'terms_1')).score(TERMS))].sort(
          (a, b) => a[0] - b[0],
        );
        expect(scores.map(([passage_id, score]) => ({ passage_id, score }))).toEqual(closeTo(rows));
      }),
  ));

test("the nearest vectors equal sqlite-vec's own, however the index has changed since the last search", () => {
  const vectorOf = (id) => {
    const raw = Float32Array.from({ length: 7 }, (_, at) => Math.sin(id * id * (at + 1.5)));
    return raw.map((value) => value / Math.hypot(...raw));
  };
  return afterEveryWrite(
    async (db) => {
      const store = sqliteVecStore(db, 1);
      await store.create(7);
      return {
        ...store,
        add: (ids) => store.upsert(ids.map((id) => ({ passageId: id, vector: vectorOf(id) }))),
      };
    },
    async (reader) => {
      for (const among of [undefined, [1, 2, 3, 8, 600, 1100, 9999]]) {
        const nearest = (db) => sqliteVecStore(db, 1).nearest(vectorOf(0.5), 20, among);
        expect(await inSnapshot(reader, nearest)).toEqual(closeTo(await nearest(reader)));
      }
    },
  );
});
