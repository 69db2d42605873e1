import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { readMarkers, withMarkers } from './markers.ts';

describe('readMarkers', () => {
  it.each([
    ['It is retried [1].', 'It is retried.', [1]],
    ['It is retried. [2][1] [2]', 'It is retried.', [2, 1]],
    ['It fails [1, 2] and stops [4-6], [9].', 'It fails and stops.', [1, 2, 4, 5, 6, 9]],
    ['[1] It fails[2]and stops.', 'It fails and stops.', [1, 2]],
    ['再試行します［１］。【2】', '再試行します。', [1, 2]],
    ['Read `argv[1]` first [2].', 'Read `argv[1]` first.', [2]],
    ['Then argv[0] is in [0, 1] [3].', 'Then argv[0] is in [0, 1].', [3]],
    ['It is invented [0].', 'It is invented.', [0]],
    ['See [the guide] of [2020].', 'See [the guide] of [2020].', []],
  ])('reads the citations of %j', (sentence, text, numbers) => {
    expect(readMarkers(sentence)).toEqual({ text, numbers });
  });
});

describe('withMarkers', () => {
  it.each([
    ['A failed charge is retried 5 times.', [1], 'A failed charge is retried 5 times [1].'],
    ['再試行します。', [1, 2], '再試行します[1][2]。'],
    ['Timeout: 30 s', [1], 'Timeout: 30 s [1]'],
    ['As shown [12], [3-5], it works.', [1], 'As shown (12), (3-5), it works [1].'],
    ['Read argv[0], m[1][2] and `[3]`.', [], 'Read argv[ 0 ], m[ 1 ][ 2 ] and `[ 3 ]`.'],
  ])('writes %j with %j', (text, numbers, expected) => {
    expect(withMarkers(text, numbers)).toBe(expected);
  });

  it('lets no text pass for a citation', async () => {
    const unit = fc.constantFrom('[', ']', '1', '2020', '[7]', '【8】', ', ', '`', 'a', ' ', '.', '。');
    await fc.assert(
      fc.property(fc.string({ unit, maxLength: 20 }), (text) => {
        const written = withMarkers(text, [4]);
        expect(written.match(/\[\d+\]/g)).toEqual(['[4]']);
        expect(readMarkers(written).numbers).toEqual([4]);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
