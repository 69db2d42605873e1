import { expect, test } from '@jest/globals';
import { limits } from '@shirabe/contracts';
import * as fc from 'fast-check';
import { isTooDeep } from './json-body.ts';

test('a body is too deep by its nesting alone, whatever brackets and quotes its text holds', () => {
  const text = fc.string({ unit: fc.constantFrom('[', ']', '{', '}', '"', '\\', '語') });
  const levels = fc.array(text, { minLength: limits.bodyDepth - 2, maxLength: limits.bodyDepth + 2 });
  fc.assert(
    fc.property(levels, (texts) => {
      const body = texts.reduce((inner, one, at) => (at % 2 ? [one, inner] : { [one]: inner }), '[[[');
      expect(isTooDeep(Buffer.from(JSON.stringify(body)))).toBe(texts.length > limits.bodyDepth);
    }),
    { seed: 6 },
  );
});
