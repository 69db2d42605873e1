import { expect, test } from '@jest/globals';
import { defaultTuning } from '@shirabe/contracts';
import { questionKeywords } from '@shirabe/language';
import { weighEvidence } from './evidence.ts';
import { overlapWith } from './overlap.ts';

/** Whether the first of four documents passes, when the other three score `crowd` against its 2. */
function passes(query, text, { similarity, crowd, passages = 5000, isForeign = false }) {
  const keywords = questionKeywords(query);
  const weights = keywords.map((keyword) => [keyword, 1 / keywords.length]);
  const overlap = overlapWith(query, weights)(`Notes\n${text}`);
  const ranked = [2, crowd, crowd, crowd].map((fused, at) => ({
    passage: { title: `Notes ${at}`, text },
    fused,
    overlap,
    similarity,
    isForeign,
  }));
  return weighEvidence(ranked, { query, weights, passages }, defaultTuning.evidence)[0].evidence >= 0.5;
}

const QUESTION = 'When was the cooling pump at Kobe replaced?';
const NEAR = 'The cooling pump at Kobe is loud.';

test('a fair match passes when it stands out, and not when many documents match as well', () => {
  expect(passes(QUESTION, NEAR, { similarity: 0.5, crowd: 1 })).toBe(true);
  expect(passes(QUESTION, NEAR, { similarity: 0.5, crowd: 1.9 })).toBe(false);
});

test('across languages too, a fair match must stand out', () => {
  const across = (crowd) =>
    passes('冷却ポンプはいつ交換されましたか？', NEAR, { similarity: 0.5, crowd, isForeign: true });
  expect([across(1.3), across(1.95)]).toEqual([true, false]);
});

test('in a small collection, a passage is judged on its own', () => {
  expect(passes(QUESTION, NEAR, { similarity: 0.5, crowd: 1.9, passages: 20 })).toBe(true);
});

test('a passage that has the whole question passes however many others do', () => {
  expect(
    passes(QUESTION, 'The cooling pump at Kobe was replaced in May.', { similarity: 0.7, crowd: 2 }),
  ).toBe(true);
});

test('a passage about another name fails where one with another word passes', () => {
  expect(passes(QUESTION, 'The cooling pump at Lima was replaced.', { similarity: 0.5, crowd: 1.1 })).toBe(
    false,
  );
  expect(passes(QUESTION, 'The cooling pump at Kobe was swapped.', { similarity: 0.5, crowd: 1.1 })).toBe(
    true,
  );
});

test('a poor match fails however far it leads', () => {
  expect(passes(QUESTION, 'Kobe has a port.', { similarity: 0.2, crowd: 0 })).toBe(false);
});
