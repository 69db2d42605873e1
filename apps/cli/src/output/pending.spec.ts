import { expect, test } from '@jest/globals';
import { visibleJson } from './pending.ts';

test('an input is shown with nothing hidden, and reads back as itself', () => {
  const input = { text: '請求 \u202e\u009b\u200b\u2028\ufe0f\u{e0041}\x1b\n' };
  expect(visibleJson(input)).toMatch(/^\{"text":"請求 [ -~]+"\}$/);
  expect(JSON.parse(visibleJson(input))).toEqual(input);
});
