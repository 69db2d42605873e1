import { expect, test } from '@jest/globals';
import { systemCaller } from '@shirabe/contracts';
import { openSqlite } from '@shirabe/database';
import { openKeywordIndex } from '../indexes/stores.ts';
import { weighQuery } from './weights.ts';

const scope = { caller: systemCaller, service: 'test' };

test('in a large collection, a pasted log is searched by its identifiers and its two ends', async () => {
  const db = openSqlite(':memory:');
  const index = openKeywordIndex(db, 1);
  await index.create();
  const terms = ['pump', 'gasket', 'err_42', 'seal'];
  await index.add([{ passageId: 1, terms, words: [] }]);
  const log = (from) => Array.from({ length: 400 }, (_, at) => from + at).join(' ');
  const question = `pump ${log(1000)} gasket ERR_42 ${log(2000)} seal`;

  expect((await weighQuery(index, 1000, question, '', scope)).terms.sort()).toEqual(terms.toSorted());
  const large = await weighQuery(index, 100_000, question, '', scope);
  expect(large.terms.sort()).toEqual(['err_42', 'pump', 'seal']);
  expect(large.weights.map(([keyword]) => keyword)).not.toContain('gasket');
  await db.destroy();
});
