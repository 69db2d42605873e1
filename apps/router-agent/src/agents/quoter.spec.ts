import { expect, test } from '@jest/globals';
import { defaultTuning } from '@shirabe/contracts';
import { questionKeywords } from '@shirabe/language';
import { quoteSentences } from './quoter.ts';

function quote(question, text) {
  const keywords = questionKeywords(question);
  const weights = keywords.map((keyword) => [keyword, 1 / keywords.length]);
  const passage = { place: 0, text, context: 'Manual', evidence: 0.9, rank: 0, weights };
  return quoteSentences([{ text: question, passages: [passage] }], []).map(({ span }) =>
    text.slice(span.start, span.end),
  );
}

test.each([
  [
    'the one with a number, for "how many"',
    'How many fans does the tower have?',
    'The tower has fans on its roof. The tower has 4 fans.',
    ['The tower has 4 fans.'],
  ],
  [
    'what follows a matching question, not the question',
    'Can the pump run dry?',
    'Can the pump run dry?\n\nNever, as the seal would burn.',
    ['Never, as the seal would burn.'],
  ],
  [
    'what "it" stands for',
    'What needs yearly greasing?',
    'The hinge is steel. It needs yearly greasing. Doors are red.',
    ['The hinge is steel.', 'It needs yearly greasing.'],
  ],
  [
    'both sentences when each holds half',
    'Are raw readings and hourly averages stored?',
    'Raw readings are stored on disk. Hourly averages are stored on tape.',
    ['Raw readings are stored on disk.', 'Hourly averages are stored on tape.'],
  ],
  [
    'what follows a bold question of two sentences',
    'I lost my badge, what do I do?',
    '**I lost my badge. What do I do?**\nCall extension 4410.',
    ['Call extension 4410.'],
  ],
  [
    "a table's rows, not its header",
    'What is the daily allowance?',
    '| Region | Daily allowance |\n|---|---|\n| Japan | 6,000 yen |\n| Peru | $40 |',
    ['| Japan | 6,000 yen |', '| Peru | $40 |'],
  ],
  [
    'at most three',
    'Which valves leak?',
    [1, 2, 3, 4, 5].map((n) => `Valve ${n} leaks.`).join(' '),
    ['Valve 1 leaks.', 'Valve 2 leaks.', 'Valve 3 leaks.'],
  ],
])('the quotes are %s', (_, question, text, expected) => {
  expect(quote(question, text)).toEqual(expected);
});

test.each([
  [
    'one row, not its neighbour',
    'What is the price of part X-12?',
    '| Part | Price |\n|---|---|\n| X-12 | 4 |\n| Y-13 | 5 |',
    ['| X-12 | 4 |'],
  ],
  [
    'a comment with the value below it',
    'When is a stuck job killed?',
    '```\nworker.name: main\n# Seconds until a stuck job is killed.\nworker.grace: 90',
    ['Seconds until a stuck job is killed.', 'worker.grace: 90'],
  ],
  [
    'a function with its docstring',
    'What does backoff do?',
    '```\ndef backoff(n):\n    """Doubles the delay."""\n    return 2 ** n',
    ['def backoff(n):', 'Doubles the delay.'],
  ],
])('from rows and code, the quotes are %s', (_, question, text, expected) => {
  expect(quote(question, text)).toEqual(expected);
});

test('across languages, the sentence nearest in meaning is quoted', () => {
  const text = '塔は川沿いにある。塔は赤く塗られている。';
  const meanings = new Map([
    [0, 0.3],
    [text.indexOf('塔は赤'), 0.9],
  ]);
  const passage = {
    place: 0,
    text,
    context: '塔',
    evidence: 0.9,
    rank: 0,
    weights: [['colour', 1]],
    meanings,
  };
  const quotes = quoteSentences([{ text: 'What colour is it?', passages: [passage] }], [], {
    ...defaultTuning.quoting,
    margin: { sure: 1, doubtful: 0 },
  });
  expect(quotes.map((one) => one.text)).toEqual(['塔は赤く塗られている。']);
});

test.each([
  ['Which valves leak?', (n) => `Valve ${n} leaks ${'very '.repeat(40)}slowly. `, 2],
  ['漏れる弁はどれですか？', (n) => `弁${n}は${'とても'.repeat(35)}漏れる。`, 1],
])('the quotes keep within the length for their language: %s', (question, sentence, count) => {
  expect(quote(question, [1, 2, 3].map(sentence).join(''))).toHaveLength(count);
});

test('a question of two hops gets a sentence from the document that the first names', () => {
  const question = 'In which city is the maker of the Heron pump based?';
  const weights = questionKeywords(question).map((keyword) => [keyword, 1 / 5]);
  const passages = [
    [
      'Heron pump',
      'The Heron pump is from the maker Orbit Works. The pump is blue. The pump is quiet. The pump is small.',
    ],
    ['Orbit Works', 'Orbit Works is based in Kobe.'],
  ].map(([context, text], rank) => ({
    place: rank,
    text,
    context,
    evidence: rank ? 0.1 : 0.9,
    rank,
    weights,
  }));
  expect(quoteSentences([{ text: question, passages }], []).map(({ text }) => text)).toEqual(
    expect.arrayContaining([
      'The Heron pump is from the maker Orbit Works.',
      'Orbit Works is based in Kobe.',
    ]),
  );
});
