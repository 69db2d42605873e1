import { afterAll, expect, it } from '@jest/globals';
import { defaultTuning, type GradeReply } from '@shirabe/contracts';
import { createGrader } from './grader.ts';

const { signal } = new AbortController();
const grader = createGrader(undefined);
afterAll(() => grader.close());

const COPIED = [
  'A failed charge is retried 5 times.',
  'The customer is notified by email.',
  'Refunds are not available for annual contracts.',
  'Alice owns the ledger service.',
];
const OTHERS = `Small backups of 1 to 2 GB run hourly, and large backups of 24 to 36 GB run nightly.
The service level agreement covers storage outages. Photography is prohibited in the archive.
If the cache is not warm, requests are slow. Tokens are signed by Keycloak.`;
const JAPANESE = `倉庫の責任者は山本さんである。試験は京都大学が実施した。夏目漱石は1905年に小説を発表した。
社員は未使用の休暇を繰り越せる。売上高は12%増加した。青葉商事は2019年に北斗電機を買収した。業務委託者は研修の対象にならない。`;
const sources = [COPIED.join(' '), OTHERS, JAPANESE];
const SUMMARY = 'So a failed charge is handled smoothly for the customer throughout billing.';

function grade(answer: string | string[], tuning = defaultTuning): Promise<GradeReply> {
  return grader.grade({ answer: [answer].flat().join(' '), sources }, tuning, signal);
}

async function verdicts(answer: string | string[]): Promise<boolean[]> {
  const { supported, sentences, score } = await grade(answer);
  expect(supported).toBe(sentences.every((one) => one.supported));
  expect(supported).toBe(score >= defaultTuning.grading.supported_at);
  return sentences.map((one) => one.supported);
}

it('excuses a loose summary in a faithful answer, but not on its own', async () => {
  expect(await verdicts([...COPIED, SUMMARY])).toEqual([true, true, true, true, true]);
  expect(await verdicts(SUMMARY)).toEqual([false]);
});

it('excuses nothing once too much is loose, or the bar is raised', async () => {
  expect(await verdicts([...COPIED, SUMMARY, SUMMARY, SUMMARY])).toEqual([
    true,
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
  const strict = { ...defaultTuning, grading: { supported_at: 0.9, unsure_at: 0.4 } };
  expect(await grade([...COPIED, SUMMARY], strict)).toMatchObject({ supported: false });
});

it('holds a sentence that is about to be sent to the stricter standard', async () => {
  const reworded = 'By email, the customer is promptly notified.';
  const claims = [...COPIED, SUMMARY, reworded].map((text) => ({ text, cites: [] }));
  const request = { claims, sources: sources.map((text) => ({ text })), tuning: defaultTuning };
  const checked = await grader.check(request, signal);
  expect(checked.verdicts.slice(-2)).toMatchObject([{ supported: false }, { supported: false }]);
  expect(await verdicts(reworded)).toEqual([true]);
});

it.each([
  'A failed charge is retried 6 times.',
  'Carol owns the ledger service.',
  'Refunds are available for annual contracts.',
  'Every winter the founders host a lavish banquet.',
  'The passages do not mention a fee, but it is $40.',
])('is not fooled by any amount of faithful padding around: %s', async (wrong) => {
  const padding = [...COPIED, ...COPIED, ...COPIED];
  expect(await verdicts([...padding, wrong])).toEqual([...padding.map(() => true), false]);
});

it.each([
  'The customer is notified by phone.',
  'A failed charge is retried 5 times and the customer wins a free voucher.',
])('sets no objection aside in a short answer: %s', async (wrong) => {
  expect(await verdicts([...COPIED.slice(2), wrong])).toEqual([true, true, false]);
});

it.each([
  'The passages do not explain how invoices are numbered.',
  'The documents do not mention a fee, but a failed charge is retried five times.',
  '資料には手数料の記載がありません。',
  'Small backups take about 1 to 2 GB.',
  'Storage outages are covered by the SLA.',
  'You cannot do photography in the archive.',
  '業務委託者は研修の対象外です。',
  '北斗電機は2019年に青葉商事に買収されました。',
  '山本さんが倉庫の責任者を務めています。',
])('passes %s', async (answer) => {
  expect(await verdicts(answer)).toEqual([true]);
});

it.each([
  'Small backups of 24 to 36 GB run hourly.',
  '鈴木さんが倉庫の責任者を務めています。',
  'この試験を行ったのは東北大学です。',
  '森鴎外は1905年に小説を発表した。',
  '社員は休暇を繰り越すことができません。',
  '売上高は12%減少した。',
  '北斗電機は2019年に青葉商事を買収した。',
  'Vault signs the tokens.',
])('refuses %s', async (answer) => {
  expect(await verdicts(answer)).toEqual([false]);
});

it('takes a sentence about "the documentation" as a claim when the sources speak of that', async () => {
  const request = {
    answer: 'The documentation does not mention refunds.',
    sources: ['The documentation mentions refunds.'],
  };
  expect(await grader.grade(request, defaultTuning, signal)).toMatchObject({ supported: false });
});
