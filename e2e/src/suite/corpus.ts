import type { Api } from '../harness/api.ts';

// Made-up documents.

const billing = {
  id: 'runbooks/billing.md',
  title: 'Billing runbook',
  text: `# Billing runbook

## Retries

A failed charge is retried 5 times. The wait starts at one hour and doubles after each attempt.

## Errors

ERR_CONN_42 means that the payment provider closed the connection. It was fixed in v1.2.3.`,
  metadata: { team: 'billing', tags: ['payments', 'oncall'] },
  modified_at: '2026-03-01T00:00:00Z',
};

// A question on it, its quoted answer, and two faithful sentences for a model to write.
export const QUESTION = 'How many times is a failed charge retried?';
export const QUOTE = 'A failed charge is retried 5 times [1].';
export const RETRIES = 'Failed charges are retried five times [1].';
export const WAIT = 'The wait doubles after each attempt [1].';

const development = [
  billing,
  {
    id: 'runbooks/queue.md',
    title: 'Queue runbook',
    text: 'ERR_CONN_43 means that the message broker refused the connection. It was fixed in v1.2.4.',
    metadata: { team: 'platform' },
    modified_at: '2025-01-01',
  },
  {
    id: 'deploys.md',
    title: 'Deployments',
    text: '## Rollback\n\nTo roll back a deployment, run `deployctl rollback`. The previous release returns in two minutes.',
  },
  {
    id: '手順書/バックアップ.md',
    title: 'バックアップ手順',
    text: 'データベースのバックアップは毎日午前3時に取得する。バックアップの保存期間は30日間である。復元には管理者の承認が必要である。',
  },
];

const research = [
  {
    id: 'additives',
    title: 'Electrolyte additives',
    text: 'We cycled forty lithium cells. Vinylene carbonate gave the best capacity retention, 91% after 1,000 cycles [12]. Cells without an additive faded fastest.',
  },
  {
    id: 'barriers',
    title: 'Thermal runaway',
    text: 'An aerogel barrier stopped thermal runaway from spreading between cells. A mica sheet only delayed it.',
  },
  {
    id: 'vehicles',
    title: 'Fleet study',
    text: 'Physicians who commute by automobile reported more back pain than those who walk.',
  },
];

export async function addCorpus(api: Api) {
  await Promise.all([api.add('development', development), api.add('research', research)]);
}
