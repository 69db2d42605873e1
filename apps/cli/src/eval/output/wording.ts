import { count } from '../../output/terminal.ts';
import { formatValue, metrics, type Metric } from '../metrics.ts';
import type { Estimate } from '../scoring/index.ts';
import type { Judged } from '../verdict.ts';
import type { WorstCase } from '../worst.ts';

// What the table and the page both say, as plain text.

export interface Section {
  heading: string;
  lines: string[];
}

export function headline({ set, rows, missing, options }: Judged): string {
  const scored = rows.filter(({ error }) => error === null);
  const cases = scored.filter(({ expected }) => expected.supported !== undefined).length;
  const parts = [
    scored.length > cases && count(scored.length - cases, 'question'),
    cases > 0 && count(cases, 'grader case'),
  ];
  const scope = [
    `${parts.filter(Boolean).join(' and ') || 'nothing'} scored`,
    rows.length > scored.length && `${rows.length - scored.length} failed`,
    missing.length > 0 && `${new Set(missing.map(({ id }) => id)).size} left out`,
    options.search_only && 'search only',
    `${options.concurrency} at a time`,
  ];
  return `${set}: ${scope.filter(Boolean).join(', ')}`;
}

/** Those of the metrics that have an entry, in their order. */
export function withMetrics<Entry>(entries: Partial<Record<string, Entry>>): [Metric, Entry][] {
  return metrics.flatMap((metric) => {
    const entry = entries[metric.name];
    return entry ? [[metric, entry] as [Metric, Entry]] : [];
  });
}

export function signed(metric: Metric, value: number): string {
  return `${value > 0 ? '+' : ''}${formatValue(metric, value)}`;
}

export function range(metric: Metric, { low, high }: Estimate, format = formatValue): string {
  return `${format(metric, low)} to ${format(metric, high)}`;
}

function tally(texts: string[]): string[] {
  return [...Map.groupBy(texts, (text) => text)].map(([text, { length }]) => `${length} × ${text}`);
}

/** Whatever qualifies the figures. */
export function caveats({ missing, rows, notes, comparison }: Judged): Section[] {
  const unmatched = missing.map(({ id, document, candidates }) =>
    candidates.length > 0
      ? `${id}: "${document}" could be ${candidates.join(' or ')}`
      : `${id}: "${document}" was not found`,
  );
  return [
    {
      heading: 'Left out of the scores. Add these documents, or give their whole ids or --collection',
      lines: unmatched,
    },
    { heading: 'Failed, and left out of the scores', lines: tally(rows.flatMap(({ error }) => error ?? [])) },
    {
      heading: 'Scored while a part was missing',
      lines: tally(rows.flatMap(({ degraded }) => degraded.map(({ detail }) => detail))),
    },
    { heading: 'Notes', lines: [...notes, ...(comparison?.notes ?? [])] },
  ].filter(({ lines }) => lines.length > 0);
}

export function particulars({ input, expected, output }: WorstCase): [label: string, text: string][] {
  const all: [string, string | undefined][] = [
    ['asked', input.question],
    ['expected', expected.documents?.join(', ')],
    ['found', expected.documents?.length ? output.documents?.slice(0, 3).join(', ') : undefined],
    ['wanted', expected.answers?.join(' | ')],
    ['answer', output.answer ?? input.answer],
    ['objection', output.objections?.join(' ')],
  ];
  return all.flatMap(([label, text]) => (text ? [[label, text] as [string, string]] : []));
}
