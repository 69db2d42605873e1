import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { languageOf } from './language.ts';
import { questionKeywords } from './question.ts';
import { keywords, terms } from './terms.ts';

test.each([
  ['ＥＲＲ＿ＣＯＮＮ＿４２', 'err_conn_42'],
  ['ｻｰﾊﾞｰ', 'サーバ'],
  ['バックアップ'.normalize('NFD'), 'バックアップ'],
  ['retried charges', 'Retrying charge'],
  ['v1.2.3.', '1.2.3'],
  ['1,000 cafés', '1000 cafes'],
  ['the pump’s long-term wear', 'pump long term wear'],
])('%s is searched like %s', (one, other) => {
  expect(terms(one)).toEqual(terms(other));
});

test('an identifier is found whole and by its parts, and a version only whole', () => {
  expect(terms('ERR_CONN_42')).toEqual(['err_conn_42', 'err', 'conn', '42']);
  expect(terms('maxRetries')).toEqual(expect.arrayContaining(terms('max retries')));
  expect(terms('v1.2.3')).toEqual(['1.2.3']);
});

test('a Japanese word is found inside a sentence, even if it is one kanji', () => {
  for (const word of ['梅雨', '雨', 'NATS'])
    expect(terms('梅雨の時期にNATSを止める')).toEqual(expect.arrayContaining(terms(word)));
});

test("a question's keywords leave out the asking", () => {
  expect(questionKeywords('Please tell me how long the logs are kept')).toEqual(['log', 'keep']);
  expect(questionKeywords('保存期間は何日ですか')).toEqual(['保存', '存期', '期間']);
});

test('every keyword of a text is one of its terms, and no term holds a space or a quote', async () => {
  const text = fc.string({ unit: fc.constantFrom(...`abcXY 12.,-_'"’雨期のをサーバｶﾞé😀\n`), maxLength: 40 });
  await fc.assert(
    fc.property(text, (written) => {
      expect(terms(written)).toEqual(expect.arrayContaining(keywords(written)));
      expect(terms(written).filter((term) => /^$|[\s"']/.test(term))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['ERR_CONN_42 とは？', 'ja'],
  ['Kubernetes Pod Security の設定方法は？', 'ja'],
  ['What does 梅雨 mean in the report?', 'en'],
  ['42', 'en'],
])('"%s" is in %s', (text, language) => {
  expect(languageOf(text)).toBe(language);
});
