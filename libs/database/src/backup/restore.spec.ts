import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { onEachDatabase, scratchFolder } from '@shirabe/testing';
import { migrate, migrateTo } from '../migrate.ts';
import { openDatabase } from '../open.ts';
import { openSqlite } from '../sqlite.ts';
import { writeBackup } from './backup.ts';
import { restoreBackup } from './restore.ts';

const folder = scratchFolder();
const insert = (db, table, row) => db.insertInto(table).values(row).execute();
const collection = (name, service = name) => ({ name, service, description: name, created_at: '' });

/** Of the first schema, taken while a passage waits to be indexed, and after document 7 has been purged. */
async function earlyBackup() {
  const db = openSqlite(':memory:');
  await migrateTo(db, '001-first-schema');
  await insert(db, 'rag_services', { name: 'research' });
  await insert(db, 'collections', collection('research'));
  await insert(db, 'indexes', { collection_id: 1, kind: 'keyword', made_by: 'terms-1' });
  await insert(
    db,
    'documents',
    [1, 7].map((key) => ({ key, collection_id: 1, id: String(key), sequence: 1 })),
  );
  await db.deleteFrom('documents').where('key', '=', 7).execute();
  const version = { collection_id: 1, document_key: 1, sequence: 1, job_id: '', file_id: '', metadata: '{}' };
  await insert(db, 'versions', { ...version, state: 'pending', created_at: '' });
  const passage = {
    collection_id: 1,
    version_id: 1,
    position: 0,
    text_hash: '',
    location: '',
    search_text: '',
  };
  await insert(db, 'passages', { ...passage, text: 'Waiting.' });
  const path = join(folder, randomUUID());
  await writeBackup(db, path).finally(() => db.destroy());
  return path;
}

onEachDatabase('a restore', (newDatabase) => {
  let db;
  beforeEach(async () => {
    db = openDatabase(await newDatabase());
    await migrate(db);
    await insert(db, 'rag_services', { name: 'legal' });
    await insert(db, 'collections', collection('legal'));
  });
  afterEach(() => db.destroy());

  test('keeps work that was under way, uses no id again, and leaves a further service its collection', async () => {
    await restoreBackup(await earlyBackup(), db);
    expect(await db.selectFrom('passages').select('text').execute()).toEqual([{ text: 'Waiting.' }]);
    const next = db.insertInto('documents').values({ collection_id: 1, id: 'next', sequence: 1 });
    expect(await next.returning('key').execute()).toEqual([{ key: 8 }]);
    const names = await db.selectFrom('collections').select('name').orderBy('name').execute();
    expect(names).toEqual([{ name: 'legal' }, { name: 'research' }]);
  });

  test.each([
    ['collections', collection('contracts', 'legal')],
    ['collection_groups', { collection_id: 1, name: 'lawyers' }],
  ])('does not silently take away %s that were set up', async (table, row) => {
    await insert(db, table, row);
    await expect(restoreBackup(await earlyBackup(), db)).rejects.toThrow('--replace');
  });
});
