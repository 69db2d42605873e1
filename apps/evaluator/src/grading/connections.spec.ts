import { expect, test } from '@jest/globals';
import { defaultTuning } from '@shirabe/contracts';
import { examine } from './examine.ts';

const sources = [
  'It is a myth that refunds are issued automatically. The account is suspended only after a manager approves it.',
  'The heater warms the cells before charging.',
  'Book economy class for flights under six hours. Business class is allowed on longer flights.',
  'Capacity falls in winter. A failed charge is retried 5 times.',
  '充電の前にヒーターでセルを予熱する。',
  '氷点下で充電を繰り返すと、容量が低下した。',
].map((text) => ({ text }));

test.each([
  ['Refunds are issued automatically.', false],
  ['The account is suspended', false],
  ['The account is suspended if a manager approves it.', true],
  ['Capacity falls in winter because the heater warms the cells.', false],
  ['Capacity falls in winter, and the heater warms the cells before charging.', true],
  ['充電の前にヒーターでセルを予熱すると、容量が低下します。', false],
  ['氷点下で充電を繰り返すと、容量が低下します。', true],
  ['Business class is allowed on flights under six hours.', false],
  ['A failed charge is retried 9 times as follows:', false],
])('"%s" is supported: %s', (text, supported) => {
  const question = 'Is a failed charge retried 9 times?';
  const { findings } = examine({ claims: [{ text, cites: [] }], sources, question, tuning: defaultTuning });
  expect(findings).toMatchObject([{ supported }]);
});
