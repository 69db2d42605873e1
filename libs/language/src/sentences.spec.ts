import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { sentences } from './sentences.ts';

function split(text: string): string[] {
  return sentences(text).map(({ start, end }) => text.slice(start, end));
}

/** Each case marks where its sentences end with ¦. */
const cases: Record<string, string[]> = {
  'splits at the end of each sentence': [
    'It failed.¦ Why?¦ Nobody knows!¦ 5 were lost.',
    'He said "stop."¦ Then he left.',
    'It is done\\.¦ See [Step 1\\. Begin](a.md)\\.¦ Next\\.',
    'Restart it.¦ (It takes a minute.)¦ Then log in.',
    'They lacked vitamin D.¦ Patients recovered.',
    'It waits 5 ms.¦ Retries follow.',
    'The answer is no.¦ Ask again.',
  ],
  'reads past abbreviations, versions, decimals and initials': [
    'Use a queue, e.g. NATS, as Smith et al. (2020) show in Fig. 2 and Fig. S1.',
    'Version v1.2.3 is 3.5 times faster vs. Redis.¦ Use v2.0.¦ It is newer.',
    'Dr. J. R. Adams of the U.S. Army grew E. coli.',
    'It is sold in the U.S.¦ The price varies.',
    'Variant p. Arg702Trp is on pp. 3-4 of "Go! ".',
    'Logs, traces, etc. are kept.',
  ],
  'splits before a name that starts with a small letter': [
    'It binds DNA.¦ p53 is lost.¦ mRNA levels fell.¦ β-catenin rose.',
    'Check the cluster.¦ kubectl shows it.',
  ],
  'keeps a list number with its item': [
    'Steps:¦\n1. Open it.¦\n2. Close it¦\n3. Leave',
    'Steps: 1. Open it.¦ 2. Close it.',
    '手順¦\n１．開く¦\n２．閉じる',
  ],
  'splits Japanese, but not inside quotes or brackets': [
    '失敗しました。¦なぜですか？¦不明です！',
    '彼は「止めて。すぐに。」と言った。¦再試行（最大5回。既定値）します。',
    '値は３．５である．¦次に進む．',
  ],
  'ends a sentence at headings, items, rows, labels and blank lines': [
    '# Retries¦\nfive are made¦\n\nthen it stops',
    '- one¦\n- two¦\n| a | b |¦\n| c | d |',
    'PROBLEM¦\nThe upgrade fails¦\nBase Score: 4.3¦\nVector: AV:N',
    '梅雨¦\n北海道に梅雨はない。',
    'retries: 5¦\ntimeout: 30',
  ],
  'reads across a hard-wrapped line': [
    'A failed charge is retried\nfive times by the\nBilling service.¦\nThen it stops.',
    'When a charge fails for the fifth time, the billing service calls\nStripe to cancel it.',
    '- A failed charge is\n  retried.',
    '> A failed charge is\n> retried.',
    '失敗した請求は最大で5回まで再\n試行されます。¦その後は\n停止します。',
  ],
  'keeps citation markers with the sentence before': [
    'It is retried. [1]¦ Next it stops [2].¦ Then it ends.[1, 2][3]¦ Done.',
    '再試行します。[1][2]¦次に停止します。【3】¦以上。',
    'It is retried.\n[1]¦\nNext it stops.',
  ],
};

const fragments = [
  ...Object.values(cases).flatMap((texts) =>
    texts.flatMap((text) => text.replaceAll('¦', '').split(/(?<= )/)),
  ),
  ...['\n', '\n\n', '\r\n', ' ', '.', '。', '「', '」', '(', ')', '[1]', '😀', '**', '`'],
];
const anyText = fc.array(fc.constantFrom(...fragments), { maxLength: 25 }).map((parts) => parts.join(''));

function expectStableWhileGrowing(text: string): void {
  const whole = split(text);
  for (let length = 1; length < text.length; length++) {
    const settled = split(text.slice(0, length)).slice(0, -1);
    expect(settled).toEqual(whole.slice(0, settled.length));
  }
}

describe('sentences', () => {
  describe.each(Object.entries(cases))('%s', (_behaviour, texts) => {
    it.each(texts)('%j', (marked) => {
      const text = marked.replaceAll('¦', '');
      expect(split(text)).toEqual(marked.split('¦').map((sentence) => sentence.trim()));
      expectStableWhileGrowing(text);
    });
  });

  it('recovers from a bracket that is never closed', () => {
    expect(split(`「${'文が続きます。'.repeat(100)}`).at(-1)).toBe('文が続きます。');
  });

  it('gives trimmed spans that hold every character once', async () => {
    await fc.assert(
      fc.property(fc.oneof(anyText, fc.string({ unit: 'binary' })), (text) => {
        const found = split(text);
        expect(found.filter((sentence) => !sentence || sentence !== sentence.trim())).toEqual([]);
        expect(found.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('never takes back a sentence of a streamed answer', async () => {
    await fc.assert(fc.property(anyText, expectStableWhileGrowing), { seed: 1, numRuns: 300 });
  });
});
