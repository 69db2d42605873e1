import { expect, test } from '@jest/globals';
import { defaultTuning } from '@shirabe/contracts';
import { assessResults } from './assessor.ts';

const weights = ['a', 'b', 'c', 'd'].map((keyword) => [keyword, 0.25]);
const found = (collection, match) => ({ collection, weights, matches: [{ id: 1, matched: [], ...match }] });

test('two collections answer together only a question that joins two subjects', () => {
  const halves = [
    found('one', { evidence: 0.2, matched: ['a', 'b'] }),
    found('two', { evidence: 0.1, matched: ['c', 'd'] }),
  ];
  expect(assessResults(halves, defaultTuning, { query: 'a b and c d' }).answerable).toBe(true);
  expect(assessResults(halves, defaultTuning, { query: 'a b of c d' }).answerable).toBe(false);
});

test('a passage that is lost in a crowd is not quoted, but a chat model may read it', () => {
  const results = [found('one', { evidence: 0.3, alone: 0.7 })];
  expect(assessResults(results, defaultTuning).answerable).toBe(false);
  expect(assessResults(results, defaultTuning, { hasChat: true }).answerable).toBe(true);
});

test("the search reorders the router's collections only when it finds an answer", () => {
  const ranking = (evidence) =>
    assessResults([found('one', { evidence: 0.1 }), found('two', { evidence })], defaultTuning).ranking;
  expect(ranking(0.3)).toEqual(['one', 'two']);
  expect(ranking(0.8)).toEqual(['two', 'one']);
});
