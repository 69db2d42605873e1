import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { scratchFolder } from '@shirabe/testing';
import { sql } from 'kysely';
import { openSqlite } from './sqlite.ts';
import { inTurn } from './transactions.ts';

const folder = scratchFolder();
let files = 0;
let db;
let reader;
beforeEach(async () => {
  const path = join(folder, `${++files}.db`);
  db = openSqlite(path);
  await sql`create table notes (text text)`.execute(db);
  reader = openSqlite(path, { readonly: true });
});
afterEach(() => Promise.all([reader.destroy(), db.destroy()]));

const notes = async (on) => (await on.selectFrom('notes').selectAll().execute()).map(({ text }) => text);
const note = (text, then = (_trx): unknown => text) =>
  inTurn(db, text, async (trx) => {
    await trx.insertInto('notes').values({ text }).execute();
    return then(trx);
  });

test('writes that come together share a commit, and none is acknowledged or read before it', async () => {
  const [afterFirst, duringSecond] = await Promise.all([
    note('a').then(() => notes(reader)),
    note('b', () => notes(reader)),
  ]);
  expect({ afterFirst, duringSecond }).toEqual({ afterFirst: ['a', 'b'], duringSecond: [] });
});

test('a write that fails is undone alone', async () => {
  const refusal = new Error('refused');
  expect(await Promise.allSettled([note('a'), note('b', () => Promise.reject(refusal)), note('c')])).toEqual([
    { status: 'fulfilled', value: 'a' },
    { status: 'rejected', reason: refusal },
    { status: 'fulfilled', value: 'c' },
  ]);
  expect(await notes(reader)).toEqual(['a', 'c']);
});

test('when a full disk undoes the transaction, no write in it is acknowledged', async () => {
  await sql`pragma max_page_count = 4`.execute(db);
  const settled = await Promise.allSettled([note('a'), note('b'.repeat(100_000)), note('c')]);
  expect(settled[1]).toMatchObject({ reason: { code: 'SQLITE_FULL' } });
  expect(await notes(reader)).toEqual(
    settled.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : [])),
  );
  expect(await note('d')).toBe('d');
});
