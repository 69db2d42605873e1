import { expect, test } from '@jest/globals';
import { defaultTuning } from '@shirabe/contracts';
import { questionKeywords } from '@shirabe/language';
import { overlapWith } from './overlap.ts';
import { rescore } from './rescore.ts';

/** The titles in their new order. Each passage is a title, a text and a fused score. */
function order(query, passages) {
  const keywords = questionKeywords(query);
  const weights = keywords.map((keyword) => [keyword, 1 / keywords.length]);
  const overlapOf = overlapWith(query, weights);
  const fused = passages.map(([title, text, score]) => ({
    passage: { title, text },
    fused: score,
    overlap: overlapOf(`${title}\n${text}`),
  }));
  return rescore(fused, { query, weights }, defaultTuning.retrieval.bonus).map(
    ({ passage }) => passage.title,
  );
}

test.each([
  [
    'in one sentence',
    'valve pressure limit',
    'The valve is red. Pressure varies. Mind the limit.',
    'A limit on pressure suits this valve.',
  ],
  [
    'in their order',
    'dead letter queue',
    'A queue holds the letter if dead.',
    'A dead letter queue holds it.',
  ],
  [
    'in one Japanese sentence',
    '保存期間の上限',
    '保存する。期間は短い。上限はない。',
    '保存期間の上限は30日。',
  ],
])('the words of a query count for more %s', (_, query, scattered, together) => {
  expect(
    order(query, [
      ['A', scattered, 1],
      ['B', together, 0.9],
    ]),
  ).toEqual(['B', 'A']);
});

test('a document that the question names goes ahead of one that mentions it', () => {
  const passages = [
    ['Sites', 'Kestrel opened early.', 1],
    ['Kestrel (plant)', 'It opened in May.', 0.7],
  ];
  expect(order('When did Kestrel open?', passages)).toEqual(['Kestrel (plant)', 'Sites']);
});

test('a document that the best passage names follows it, and never passes it', () => {
  const passages = [
    ['Pumps', 'The pump comes from Orbit Works.', 0.7],
    ['Orb', 'It is round.', 0.69],
    ['Orbit Works', 'It is in Kobe.', 0.68],
  ];
  expect(order('Where is our supplier?', passages)).toEqual(['Pumps', 'Orbit Works', 'Orb']);
});
