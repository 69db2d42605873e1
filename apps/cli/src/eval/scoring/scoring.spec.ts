import { describe, expect, it } from '@jest/globals';
import {
  balancedShareOf,
  halfOf,
  holdsText,
  isShort,
  meanOf,
  meanOfGroups,
  ndcgAt,
  pairedDifference,
  quantileOf,
  recallAt,
  shareOf,
} from './index.ts';

const times = (count: number, value: number) => Array<number>(count).fill(value);
const upTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

describe('ranking', () => {
  it('counts a document once, however many of its passages were found', () => {
    expect(ndcgAt(10, ['x', 'x', 'x', 'a', 'a'], ['a'])).toBeCloseTo(1 / Math.log2(3));
    expect(recallAt(2, ['x', 'x', 'a', 'b'], ['a', 'b', 'b'])).toBe(0.5);
  });

  it('gives full marks to the best order of graded documents, and less to another', () => {
    const grades = new Map(Object.entries({ a: 1, b: 2 }));
    expect(ndcgAt(10, ['b', 'a'], grades)).toBe(1);
    expect(ndcgAt(10, ['a', 'b'], grades)).toBeCloseTo(0.8597, 4);
    expect(ndcgAt(1, ['a'], ['a', 'b'])).toBe(1);
  });
});

describe('answers', () => {
  it.each([
    ['It is retried 5 times [1].', '5 Times', true],
    ['It is retried 15 times.', '5 times', false],
    ['It takes 2.5 hours.', '5 hours', false],
    ['It is retried twice [5].', '5', false],
    ['I do not know.', 'no', false],
    ['It costs $1,200.', '1200', true],
    ['上限は５０ｋｇです[1]。', '50 kg', true],
    ['これを不具合という。', '不具合', true],
    ['Anything.', '…', false],
  ])('"%s" holds "%s": %s', (answer, expected, holds) => {
    expect(holdsText(answer, [expected])).toBe(holds);
  });

  it('allows 200 characters of Japanese and 500 of English, markers aside', () => {
    expect([200, 201].map((length) => isShort(`${'あ'.repeat(length)}[1]`))).toEqual([true, false]);
    expect([500, 501].map((length) => isShort(`${'a'.repeat(length)} [1]`))).toEqual([true, false]);
  });
});

describe('intervals', () => {
  it("gives a share Wilson's interval, which ten successes don't close", () => {
    const { low, high } = shareOf([...times(81, 1), ...times(182, 0)]);
    expect([low.toFixed(4), high.toFixed(4)]).toEqual(['0.2553', '0.3662']);
    expect(shareOf(times(10, 1))).toEqual({ value: 1, low: expect.closeTo(0.7225, 4), high: 1, n: 10 });
  });

  it('gives a mean the interval of its standard error, and the same one each time', () => {
    const mean = meanOf(upTo(100));
    expect(mean).toEqual({
      value: 50.5,
      low: expect.closeTo(44.8, 0),
      high: expect.closeTo(56.2, 0),
      n: 100,
    });
    expect(meanOf(upTo(100))).toEqual(mean);
  });

  it('weighs groups alike, whatever their sizes', () => {
    const groups = [times(90, 1), times(10, 0)];
    expect([meanOfGroups(groups).value, balancedShareOf(groups).value]).toEqual([0.5, 0.5]);
    expect(balancedShareOf(groups).high).toBeCloseTo(0.5 + 0.2775 / 2, 3);
  });

  it('bounds a median by the ranks around it', () => {
    expect(quantileOf(0.5, upTo(100).reverse())).toEqual({ value: 50, low: 40, high: 61, n: 100 });
  });

  it('finds a small steady gain that the two intervals alone would hide', () => {
    const theirs = upTo(50);
    const ours = theirs.map((value) => value + (value % 2));
    expect(meanOf(ours).low).toBeLessThan(meanOf(theirs).value);
    expect(pairedDifference(ours, theirs).low).toBeGreaterThan(0);
  });
});

it('keeps a question in its half from release to release', () => {
  expect(['a', 'd', 'e'].map(halfOf)).toEqual(['tuning', 'tuning', 'held out']);
});
