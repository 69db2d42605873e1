import { expect, test } from '@jest/globals';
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
