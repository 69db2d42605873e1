import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { documentPath } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';
import { inDatabase, tablesHolding } from './threads/tables.ts';

const { api, home } = deploy('one process');

test.each([
  ['a document', documentPath('vault', 'phrase')],
  ['its collection', '/v1/collections/vault'],
])('deleting %s removes it, and what runs took from it, from every table', async (_, path) => {
  await api.fetch('POST', '/v1/collections', { name: 'vault', description: '' });
  await api.add('vault', [{ id: 'phrase', text: 'The vault passphrase is quokka.' }]);
  expect((await api.ask('What is the vault passphrase?')).answer).toContain('quokka');
  expect(tablesHolding(home, 'quokka')).toEqual(
    expect.arrayContaining(['files', 'passages', 'runs', 'run_events', 'checkpoints']),
  );

  await api.expect(204, 'DELETE', path);
  await eventually(() => expect(tablesHolding(home, 'quokka')).toEqual([]));
  expect(inDatabase(home, (db) => db.prepare('select count(*) from embeddings').pluck().get())).toBe(0);
});

test('checkpoints hold no passage text that the answer did not use', async () => {
  await api.add('research', [
    { id: 'tower', text: 'The cooling tower has four fans. A wombat once nested under its basin.' },
  ]);
  expect((await api.ask('How many fans does the cooling tower have?')).answer).toBe(
    'The cooling tower has four fans [1].',
  );
  expect(tablesHolding(home, 'wombat').filter((table) => /checkpoint|run/.test(table))).toEqual([]);
});
