import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { onEachDatabase } from '@shirabe/testing';
import {
  deleteFiles,
  discardAbandonedUploads,
  FILE_PART_BYTES,
  readFile,
  storeUpload,
  takeUpload,
} from './files.ts';
import { migrate } from './migrate.ts';
import { openDatabase } from './open.ts';

onEachDatabase('stored files', (newDatabase) => {
  test('come back whole at any size, and leave nothing when they are deleted', async () => {
    const db = openDatabase(await newDatabase());
    await migrate(db);
    const contents = [0, FILE_PART_BYTES, 2 * FILE_PART_BYTES + 1].map((size) => randomBytes(size));
    for (const [position, bytes] of contents.entries())
      await storeUpload(db, { id: 'upload', position, bytes, fields: { id: 'a', file_name: null } });

    const ids = (await takeUpload(db, 'upload')).map(({ file_id }) => file_id);
    for (const [at, bytes] of contents.entries())
      expect(bytes.equals(await readFile(db, ids[at]))).toBe(true);
    await deleteFiles(db, ids);
    expect(await db.selectFrom('files').select('id').execute()).toEqual([]);
    await db.destroy();
  });

  test('that a crash left in an upload go after an hour, and those still arriving stay', async () => {
    const db = openDatabase(await newDatabase());
    await migrate(db);
    for (const id of ['abandoned', 'arriving'])
      await storeUpload(db, { id, position: 0, bytes: Buffer.from(id), fields: { id, file_name: null } });
    await db.updateTable('uploads').set({ created_at: '2020-01-01' }).where('id', '=', 'abandoned').execute();
    await discardAbandonedUploads(db);
    const left = await db.selectFrom('files').select('bytes').execute();
    expect(left.map(({ bytes }) => String(bytes))).toEqual(['arriving']);
    await db.destroy();
  });
});
