import { expect, it } from '@jest/globals';
import { estimateChatTokens } from './tokens.ts';

// The counts are from SmolLM2's tokenizer, whose small vocabulary is costly outside English.
it.each([
  ['A failed charge is retried 5 times, an hour apart.', 14],
  ['ERR_CONN_42 was fixed in v1.2.3 on 2024-03-01.', 28],
  ['このサービスは、エラーになったリクエストを5回までやり直します。', 53],
])('does not underestimate %j', (text, tokens) => {
  expect(estimateChatTokens(text)).toBeGreaterThanOrEqual(tokens);
  expect(estimateChatTokens(text)).toBeLessThan(tokens * 1.6);
});
