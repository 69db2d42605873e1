import { expect, it } from '@jest/globals';
import { metrics, summarise, type Scores } from './metrics.ts';
import { reportAsPage } from './output/page.ts';
import { reportAsTable } from './output/table.ts';
import type { Report } from './report.ts';
import { judge, type Threshold } from './verdict.ts';

function reportOf(all: Scores[], text = 'Why?'): Report {
  const created_at = '2026-01-01T00:00:00.000Z';
  const rows = all.map((scores, at) => ({
    id: text,
    key: `${text} ${at}`,
    started_at: created_at,
    input: { question: text },
    expected: { documents: [text], answers: [text] },
    output: { answer: text, documents: [text] },
    scores,
    degraded: [],
    error: null,
  }));
  const options = { search_only: false, concurrency: 1 };
  return {
    format: 1,
    set: text,
    created_at,
    version: '1',
    options,
    metrics: summarise(rows),
    missing: [],
    notes: [text],
    rows,
  };
}

/** Twelve questions, of which the first few go unanswered. */
const losing = (lost: number, ask_ms = 100) =>
  reportOf(Array.from({ length: 12 }, (_, at) => ({ answered: Number(at >= lost), ask_ms: ask_ms + at })));

const bound = (name: string, value: number): Threshold[] =>
  metrics.filter((metric) => metric.name === name).map((metric) => ({ metric, value }));

it('fails a run that is clearly worse, and not one that lost a handful or was only slower', () => {
  const against = (report: Report) => judge(report, losing(0), { failIfWorse: true });
  expect(against(losing(6))).toMatchObject({
    exit_code: 2,
    comparison: { changes: { answered: { before: 1, after: 0.5, verdict: 'worse' } } },
  });
  expect(against(losing(5, 300))).toMatchObject({
    exit_code: 0,
    comparison: {
      changes: {
        answered: { verdict: 'no clear change' },
        ask_ms_p50: { difference: { low: 200, high: 200 }, verdict: 'worse' },
      },
    },
  });
});

it('pairs questions by what they ask, and fails when there is nothing to pair', () => {
  const shuffled = { ...losing(6), rows: losing(6).rows.toReversed().slice(1) };
  expect(judge(shuffled, losing(6), {}).comparison?.changes.answered?.difference).toEqual({
    value: 0,
    low: 0,
    high: 0,
    n: 11,
  });
  expect(judge(reportOf([{ answered: 1 }], 'How?'), losing(0), { failIfWorse: true }).exit_code).toBe(2);
});

it('passes a threshold that is just met, and fails one that is missed or was not measured', () => {
  const demands = [
    { min: bound('answered', 0.5) },
    { max: bound('ask_ms_p95', 110) },
    { min: bound('abstained', 0) },
  ];
  expect(demands.map((demand) => judge(losing(6), undefined, demand).exit_code)).toEqual([0, 2, 2]);
});

it('lets missing documents pass only when allowed, and never when nothing was scored', () => {
  const missing = [{ id: 'q', document: 'a.md', candidates: [] }];
  const code = (report: Report, allowMissing?: true) =>
    judge({ ...report, missing }, undefined, { allowMissing }).exit_code;
  expect([code(losing(0)), code(losing(0), true), code(reportOf([]), true)]).toEqual([3, 0, 3]);
});

it("shows a user's text as text, on the page and in the terminal", () => {
  const text = '</title><script src="a.js"></script><img src=x>\x1b[2J';
  const report = reportOf([{ ndcg_at_10: 0.5, ask_ms: 20 }], text);
  const judged = judge(
    { ...report, missing: [{ id: text, document: text, candidates: [text] }] },
    report,
    {},
  );
  const page = reportAsPage(judged);
  expect(page).toContain('<dd>&#60;/title&#62;&#60;script src=&#34;a.js');
  expect(page).not.toMatch(/<script|<img|<link|href=|url\(|NaN/);
  expect(reportAsTable(judged)).not.toContain('\x1b[2J');
});
