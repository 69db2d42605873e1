import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '@shirabe/testing';
import { sql } from 'kysely';
import { ragServices } from './catalogue.ts';
import { migrate } from './migrate.ts';
import { openSqlite } from './sqlite.ts';

const folder = scratchFolder();

test('a database opens again with its rows, in WAL mode with every commit synced', async () => {
  const first = openSqlite(join(folder, 'again.db'));
  await migrate(first);
  await first.insertInto('rag_services').values({ name: 'research' }).execute();
  await first.destroy();

  const second = openSqlite(join(folder, 'again.db'));
  await migrate(second);
  expect(await ragServices(second)).toEqual(['research']);
  const { rows } = await sql`select * from pragma_journal_mode, pragma_synchronous`.execute(second);
  expect(rows).toEqual([{ journal_mode: 'wal', synchronous: 2 }]);
  await second.destroy();
});

test('a database from a newer release is refused', async () => {
  const db = openSqlite(join(folder, 'newer.db'));
  await migrate(db);
  await sql`insert into kysely_migration values ('999-from-the-future', '2999-01-01T00:00:00.000Z')`.execute(
    db,
  );
  await expect(migrate(db)).rejects.toThrow('newer Shirabe');
  await db.destroy();
});

test('a migration that fails halfway leaves nothing behind', async () => {
  const db = openSqlite(join(folder, 'halfway.db'));
  await sql`create table runs (id)`.execute(db);
  await expect(migrate(db)).rejects.toThrow('already exists');
  expect((await db.introspection.getTables()).map(({ name }) => name)).toEqual(['runs']);
  await db.destroy();
});
