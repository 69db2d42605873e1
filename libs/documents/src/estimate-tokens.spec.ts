import { describe, expect, it } from '@jest/globals';
import { estimateTokens } from './estimate-tokens.ts';

describe('estimateTokens', () => {
  // The counts are those of all-MiniLM-L6-v2's tokenizer, special tokens included.
  it.each([
    ['A failed charge is retried five times before the order is cancelled.', 17],
    ['Phosphorylation of p53 reduced mRNA levels in hepatocytes (P < 0.001).', 26],
    ['ERR_CONN_42 in getItemAsync() since v1.2.3, commit 9f8c2ab41e', 34],
    ['失敗した請求は最大で5回まで再試行されます。', 24],
  ])('is a little over the real count of %j', (text, real) => {
    expect(estimateTokens(text)).toBeGreaterThanOrEqual(real);
    expect(estimateTokens(text)).toBeLessThan(real * 1.6);
  });
});
