import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import {
  estimateTokens,
  type PassageDraft,
  readDocument,
  type SplitOptions,
  splitPassages,
} from './index.ts';

function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}

async function split(text: string, options: Partial<SplitOptions> = {}): Promise<PassageDraft[]> {
  const document = await readDocument(Buffer.from(text), { fileName: 'a.md' });
  return splitPassages(document, { title: 'Billing', maxTokens: 41, countTokens: countWords, ...options });
}

const sentence = 'A charge is retried once. ';

describe('splitPassages', () => {
  it('follows headings, and joins one with no body to the next', async () => {
    const passages = await split(
      '# Billing\n\n## Retries\n\nSee [this](a.md)\\.\n\n## Refunds\nNone.\n## End',
    );
    expect(passages.map(({ text, location, searchText }) => [text, location.heading, searchText])).toEqual([
      [
        '# Billing\n\n## Retries\n\nSee [this](a.md)\\.',
        'Billing > Retries',
        'Billing > Retries\nBilling\n\nRetries\n\nSee this.',
      ],
      ['## Refunds\nNone.', 'Billing > Refunds', 'Billing > Refunds\nRefunds\nNone.'],
      ['## End', 'Billing > End', 'Billing > End\nEnd'],
    ]);
  });

  it('shares sentences out evenly rather than leave a tiny tail', async () => {
    const passages = await split(sentence.repeat(9));
    expect(passages.map(({ text }) => countWords(text)).sort()).toEqual([20, 25]);
  });

  it('prefers to end at a paragraph', async () => {
    const passages = await split(`${sentence.repeat(4)}\n\n${sentence.repeat(6)}`);
    expect(passages.map(({ text }) => countWords(text))).toEqual([20, 30]);
  });

  it('cuts an overlong sentence at its commas', async () => {
    const passages = await split(`${'one two three four, '.repeat(30)}done.`);
    expect(passages.map(({ text }) => text.at(-1)).join('')).toMatch(/^,{3,}\.$/);
  });

  it('bounds a passage that the tokenizer takes for one word', async () => {
    const lengths = (await split('x'.repeat(10_000))).map(({ text }) => text.length);
    expect(Math.max(...lengths)).toBeLessThan(500);
  });

  it('keeps code as it is when a passage starts inside a fence', async () => {
    const passages = await split(`\`\`\`\n${'# a **b** c\n'.repeat(14)}\`\`\`\nSee **this**.`);
    expect(passages.at(-1)?.searchText).toMatch(/^Billing\n(# a \*\*b\*\* c\n)+See this\.$/);
  });

  it('keeps the nearest heading when the title is long', async () => {
    const [passage] = await split('# Outer\n## Inner\nText.', { title: 'word '.repeat(50) });
    const [context = ''] = passage?.searchText.split('\n') ?? [];
    expect(context).toMatch(/^word .* > Inner$/);
    expect(countWords(context)).toBeLessThanOrEqual(10);
  });

  it('counts each sentence once', async () => {
    let counted = 0;
    const countTokens = (text: string): number => {
      counted += countWords(text);
      return countWords(text);
    };
    await split(sentence.repeat(100), { countTokens });
    expect(counted).toBe(501);
  });

  it('loses no text, fits the window and gives exact offsets', async () => {
    const unit = fc.constantFrom(
      ...[
        sentence,
        '再試行します。',
        'word ',
        'x'.repeat(90),
        '😀𠮷'.repeat(30),
        ', ',
        '「',
        '\n',
        '\n\n',
        '\r\n',
      ],
      ...[
        '\n# Top\n',
        '\n## Sub heading\n',
        '\n```\n',
        '\n~~~\n',
        '\n- ',
        '\n---\n',
        '**',
        '`',
        '[a b](c/d.md)',
      ],
    );
    await fc.assert(
      fc.asyncProperty(
        fc.string({ unit, maxLength: 60, size: 'max' }),
        fc.string({ unit, maxLength: 4 }),
        fc.integer({ min: 12, max: 120 }),
        fc.constantFrom('a.md', 'a.txt', null),
        fc.constantFrom(estimateTokens, countWords),
        async (body, title, maxTokens, fileName, countTokens) => {
          const document = await readDocument(Buffer.from(`${body}.`), { fileName });
          const passages = splitPassages(document, { title, maxTokens, countTokens });
          let covered = 0;
          for (const { text, location, searchText } of passages) {
            expect(location.start).toBeGreaterThanOrEqual(covered);
            expect(document.text.slice(covered, location.start).trim()).toBe('');
            expect(text).toBe(document.text.slice(location.start, location.end));
            expect(text !== '' && text === text.trim()).toBe(true);
            expect(text.isWellFormed() && searchText.isWellFormed()).toBe(true);
            expect(countTokens(searchText)).toBeLessThanOrEqual(maxTokens);
            covered = location.end;
          }
          expect(covered).toBe(document.text.length);
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});
