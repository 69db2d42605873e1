import { expect, test } from '@jest/globals';
import { defaultTuning } from '@shirabe/contracts';
import { examine } from './examine.ts';

const table =
  '| Part | Price | Stock | Listed |\n|---|---|---|---|\n| X-11 | 3.10 | 70 | no |\n| X-12 | 4.20 | 55 | yes |';
const code = '```\n// Doubles the delay,\n// up to a minute.\nconst delay = base * 2 ** n * jitter;';

function backing(claim: string, text: string) {
  const request = { claims: [{ text: claim, cites: [0] }], sources: [{ text }], tuning: defaultTuning };
  const [{ supported, support }] = examine(request).findings;
  return supported && text.slice(support[0].start, support[0].end);
}

test.each(['Part: X-12; Price: 4.20; Stock: 55; Listed: yes', 'The price of part X-12 is 4.20.'])(
  '%j rests on its row alone',
  (claim) => {
    expect(backing(claim, table)).toBe('| X-12 | 4.20 | 55 | yes |');
  },
);

test.each(['The price of part X-12 is 3.10.', 'The price of part X-12 is 55.', 'The stock of X-12 is 4.20.'])(
  "%j is refused, as the value is another row's or column's",
  (claim) => {
    expect(backing(claim, table)).toBe(false);
  },
);

test('code and comments pass as they are quoted', () => {
  expect(backing('`const delay = base * 2 ** n * jitter;`', code)).toBe(
    'const delay = base * 2 ** n * jitter;',
  );
  expect(backing('Doubles the delay, up to a minute.', code)).toBe('Doubles the delay,\n// up to a minute.');
});
