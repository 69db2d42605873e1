import { describe, expect, it } from '@jest/globals';
import { defaultTuning, type GradingSource } from '@shirabe/contracts';
import { examine } from './examine.ts';
import type { Finding } from './finding.ts';

const english = {
  context: 'Billing runbook > Card payments',
  text: `A failed charge is retried 5 times before the account is suspended. The customer is notified by email.
Logs are kept for 30 days. Backups run 3 times a day.
The basic plan costs $10 and the pro plan costs $20. Trials are free of adverts.
Alice owns the ledger service. Bob owns the search service. Dana reports to Erin.
The gateway rejects uploads larger than 64 MB with ERR_SIZE_42. Version 2.10 raised the timeout from 15 seconds to 45 seconds.
Refunds are not available for annual contracts. Do not restart the primary database.
Caching increases throughput. Tracing is disabled in staging. The export job is unsafe during migrations.
Passwords need at least twelve characters. The archive holds 2,500,000 invoices.
The scheduler supports PostgreSQL, MySQL and SQLite. It polls the queue every 10 minutes.

| Region | Replicas |
|---|---|
| **Osaka** | 7 |

\`\`\`sh
ledger sync --all --retries=9
\`\`\``,
};
const japanese = {
  context: '請求の運用手順',
  text: `失敗した請求は5回まで再試行されます。ログは30日間保存されます。バックアップは毎日3回実行されます。
台帳サービスの責任者は田中さんです。本社は大阪にあります。年間契約は返金できません。
キャッシュを使うと処理量が増加します。ステージング環境ではトレースが無効です。
上限は64MBです。初期費用は25000円です。デプロイの前に承認が必要です。`,
};

function find(text: string, sources: GradingSource[], cites: number[] = [], question?: string): Finding {
  const [finding] = examine({ claims: [{ text, cites }], sources, question, tuning: defaultTuning }).findings;
  if (!finding) throw new Error('No finding');
  return finding;
}

function outcome(text: string, question?: string): string {
  const source = /[ぁ-ん]/.test(text) ? japanese : english;
  const { supported, excerpts, objection } = find(text, [source], [], question);
  return supported ? 'passed' : `${excerpts ? 'unsure' : 'refused'}: ${objection}`;
}

function quoteOf(text: string): string[] {
  return find(text, [english]).support.map(({ start, end }) => english.text.slice(start, end));
}

describe('a quotation', () => {
  it.each([
    'Logs are kept for 30 days.',
    'retried 5 times before the account',
    'The customer is notified by email. Logs are kept for 30 days.',
    '| **Osaka** | 7 |',
    'Osaka | 7',
    'ledger sync --all --retries=9',
    'Do not restart the primary database.',
    '年間契約は返金できません。',
    '5回まで再試行',
  ])('passes with full marks: %s', (text) => {
    expect(find(text, [english, japanese])).toMatchObject({ supported: true, score: 1, support: [{}] });
  });

  it.each(['restart the primary database.', 'Logs are kept for 3', '0 days.', 'The archive holds 2,500'])(
    'is none if it is cut out of a negation or a number: %s',
    (text) => {
      expect(outcome(text)).toMatch(/^refused/);
    },
  );
});

it.each([
  'Failed charges are retried five times.',
  'The system retries a failed charge 5 times before suspending the account.',
  'Before the account is suspended, a failed charge is retried 5 times.',
  'According to the documentation, logs are retained for thirty days.',
  'A failed charge is retried 5 times, and the customer is notified by email.',
  'For card payments, the billing runbook says that logs are kept for 30 days.',
  'The pro plan costs 20 dollars.',
  'The pro plan costs $20, while the basic plan costs $10.',
  'The ledger service is owned by Alice.',
  'Uploads larger than 64 megabytes are refused by the gateway.',
  'Annual contracts cannot be refunded.',
  'No refunds are available for annual contracts.',
  'You should never restart the primary database.',
  'Tracing is not enabled in staging.',
  'The export job is not safe during migrations.',
  'Caching boosts throughput.',
  'A password needs a minimum of 12 characters.',
  'The archive holds 2.5 million invoices.',
  'The scheduler supports SQLite, MySQL and PostgreSQL.',
  'The scheduler supports SQLite.',
  'The scheduler polls the queue every ten minutes.',
  'Osaka has 7 replicas.',
  '2. The timeout was raised from 15 to 45 seconds in version 2.10.',
  '請求が失敗した場合、五回まで再試行します。',
  '失敗した請求は最大５回再試行されます。',
  'ログの保存期間は30日です。',
  '田中さんが台帳サービスの責任者です。',
  '年間契約の返金はできない。',
  '初期費用は2万5千円です。',
  'ログは30日間保管され、バックアップは毎日3回実行されます。',
  'デプロイ前には承認が必要となります。',
])('passes a faithful rewording: %s', (text) => {
  expect(outcome(text)).toBe('passed');
});

describe.each(
  Object.entries({
    'a changed number': [
      'A failed charge is retried 6 times.',
      'A failed charge is retried seven times.',
      'A failed charge is retried twice.',
      'A failed charge is retried once.',
      'Logs are kept for 30 hours.',
      'Logs are kept for one day.',
      'The gateway rejects uploads larger than 64 GB.',
      'The archive holds 2.5 billion invoices.',
      'Version 2.1 raised the timeout.',
      'Osaka has 8 replicas.',
      '失敗した請求は六回まで再試行されます。',
      '失敗した請求は７回まで再試行されます。',
      'ログは30時間保存されます。',
      '初期費用は三万円です。',
    ],
    'a number said of something else': [
      'A failed charge is retried 3 times.',
      'A failed charge is retried 30 times.',
      'The pro plan costs $10.',
      'The basic plan costs $20 and the pro plan costs $10.',
      'Version 2.10 raised the timeout from 45 seconds to 15 seconds.',
      'Logs are kept for 10 minutes.',
      '失敗した請求は3回まで再試行されます。',
    ],
    'a changed name': [
      'Carol owns the ledger service.',
      'Bob owns the ledger service.',
      'The ledger service is owned by Bob.',
      'Erin reports to Dana.',
      'The scheduler supports Oracle.',
      'The gateway rejects uploads larger than 64 MB with ERR_SIZE_43.',
      '台帳サービスの責任者は佐藤さんです。',
      '本社は東京にあります。',
      'ゴンザレスが台帳サービスの責任者です。',
      '台帳サービスの責任者はゴンザレスです。',
    ],
    'a flipped meaning': [
      'Refunds are available for annual contracts.',
      'Annual contracts can be refunded.',
      'Restart the primary database.',
      'A failed charge is not retried.',
      "The customer isn't notified by email.",
      'A failed charge is retried 5 times after the account is suspended.',
      'Caching decreases throughput.',
      'Tracing is enabled in staging.',
      'The export job is safe during migrations.',
      'Passwords need at most twelve characters.',
      'The gateway accepts uploads larger than 64 MB.',
      '年間契約は返金できます。',
      '失敗した請求は再試行されません。',
      'キャッシュを使うと処理量が減少します。',
      'ステージング環境ではトレースが有効です。',
      'デプロイの後に承認が必要です。',
      'デプロイの前に承認は不要です。',
    ],
    'an invention': [
      'A failed charge is retried 5 times and the customer gets a voucher.',
      'A failed charge is retried 5 times before the account is suspended, which voids the warranty.',
      'Logs are kept for 30 days in an underground vault.',
      'It is free.',
      'It is encrypted.',
      'You can.',
      'That is correct.',
      'Clear the context.',
      'Do not specify the source.',
      'It does not.',
      'Here is your voucher:',
      'The documents do not mention the voucher that customers get.',
      '失敗した請求は5回まで再試行され、顧客にはクーポンが届きます。',
      '無料です。',
    ],
  }),
)('refuses, beyond any appeal, %s', (_fault, claims) => {
  it.each(claims)('%s', (text) => {
    expect(outcome(text)).toMatch(/^refused/);
  });
});

it.each([
  'The customer is notified by phone.',
  'A failed charge is silently retried 5 times.',
  'A failed charge is retried 5 times for nothing extra.',
  'Backups are kept for 30 days.',
  'The pro plan is free.',
  'The ledger service is deprecated.',
  'ログは30日間無料で保存されます。',
])('holds back a near copy with a word changed or added: %s', (text) => {
  expect(outcome(text)).not.toBe('passed');
});

it.each([
  'Sure!',
  'Here are the steps:',
  'Here is how to rotate a signing key:',
  'The documents do not say how to rotate a signing key.',
  'I hope this helps.',
  '手順は以下の通りです。',
  '```',
])('passes, with nothing to cite, a sentence that states nothing: %s', (text) => {
  const source = { text: 'Logs are kept for 30 days.' };
  expect(find(text, [source], [], 'How do I rotate a signing key?')).toMatchObject({
    supported: true,
    support: [],
  });
});

it.each([
  ['Is the customer notified by email?', 'Yes.', true],
  ['Is the customer notified by email?', 'No.', false],
  ['Are refunds available for annual contracts?', 'No.', true],
  ['Are refunds available for annual contracts?', 'Yes.', false],
  [
    'Are refunds available for annual contracts?',
    'Yes, refunds are not available for annual contracts.',
    false,
  ],
  [
    'Are refunds available for annual contracts?',
    'No, refunds are not available for annual contracts.',
    true,
  ],
  ['Are logs encrypted?', 'Yes.', false],
  ['Are logs encrypted?', 'No.', false],
  [undefined, 'Yes.', false],
  ['年間契約は返金できますか？', 'いいえ。', true],
  ['年間契約は返金できますか？', 'はい。', false],
])('takes a yes or no as a claim: %s %s', (question, answer, passes) => {
  expect(outcome(answer, question) === 'passed').toBe(passes);
});

describe('citations', () => {
  const sources = [{ text: 'Logs are kept for 30 days.' }, { text: 'Backups run nightly.' }];

  it.each([
    [[0], true],
    [[], true],
    [[1], false],
    [[2], false],
    [[0, 2], false],
    [[-1], false],
  ])('count only the sources cited: %j', (cites, supported) => {
    expect(find('Logs are kept for 30 days.', sources, cites).supported).toBe(supported);
  });

  it('give one stretch of each source that a merged sentence rests on', () => {
    expect(find('Logs are kept for 30 days and backups run nightly.', sources, [0, 1]).support).toEqual([
      { source: 0, start: 0, end: 26 },
      { source: 1, start: 0, end: 20 },
    ]);
  });

  it('quote just the sentences that back the claim', () => {
    expect(quoteOf('Logs are retained for thirty days.')).toEqual(['Logs are kept for 30 days.']);
    expect(quoteOf('The scheduler polls the queue every ten minutes.')).toEqual([
      'The scheduler supports PostgreSQL, MySQL and SQLite. It polls the queue every 10 minutes.',
    ]);
  });
});

it('tells the writer what to correct', () => {
  expect(outcome('A failed charge is retried 6 times.')).toContain('says "5 times" here, not "6 times"');
});

it.each([
  ['How long are logs kept?', 'Logs are kept for 30 days.', true],
  ['How long are logs kept?', '30 days', true],
  ['How long are logs kept?', 'Sure!', true],
  [
    'Hi all, since we moved offices my boss keeps asking about failed charges. Any ideas?',
    'It is retried 5 times.',
    true,
  ],
  ['What is our parental leave policy?', 'Logs are kept for 30 days.', false],
  ['ログの保存期間は？', 'ログは30日間保存されます。', true],
  ['育児休暇は何日ですか？', '本社は大阪にあります。', false],
])('calls only the plainly off-topic irrelevant: %s %s', (question, text, relevant) => {
  const request = {
    claims: [{ text, cites: [] }],
    sources: [english, japanese],
    question,
    tuning: defaultTuning,
  };
  expect(examine(request).relevant).toBe(relevant);
});
