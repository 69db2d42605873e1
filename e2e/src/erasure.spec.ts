import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import Sqlite from 'better-sqlite3';
import { documentPath } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';

const { api, home } = deploy('one process');

function inDatabase(read) {
  const db = new Sqlite(join(home, 'shirabe.db'), { readonly: true });
  try {
    return read(db);
  } finally {
    db.close();
  }
}

/** Every table, with the keyword indexes read through their vocabularies. */
function tablesHolding(word) {
  return inDatabase((db) =>
    db
      .prepare("select name from pragma_table_list where type = 'table' or name like '%vocabulary'")
      .pluck()
      .all()
      .filter((table) =>
        db
          .prepare(`select * from "${table}"`)
          .raw()
          .all()
          .flat()
          .some((value) => String(value).includes(word)),
      ),
  );
}

test.each([
  ['a document', documentPath('vault', 'phrase')],
  ['its collection', '/v1/collections/vault'],
])('deleting %s removes it, and what runs took from it, from every table', async (_, path) => {
  await api.fetch('POST', '/v1/collections', { name: 'vault', description: '' });
  await api.add('vault', [{ id: 'phrase', text: 'The vault passphrase is quokka.' }]);
  expect((await api.ask('What is the vault passphrase?')).answer).toContain('quokka');
  expect(tablesHolding('quokka')).toEqual(
    expect.arrayContaining(['files', 'passages', 'runs', 'run_events', 'checkpoints']),
  );

  await api.expect(204, 'DELETE', path);
  await eventually(() => expect(tablesHolding('quokka')).toEqual([]));
  expect(inDatabase((db) => db.prepare('select count(*) from embeddings').pluck().get())).toBe(0);
});

test('checkpoints hold no passage text that the answer did not use', async () => {
  await api.add('research', [
    { id: 'tower', text: 'The cooling tower has four fans. A wombat once nested under its basin.' },
  ]);
  expect((await api.ask('How many fans does the cooling tower have?')).answer).toBe(
    'The cooling tower has four fans [1].',
  );
  expect(tablesHolding('wombat').filter((table) => /checkpoint|run/.test(table))).toEqual([]);
});
