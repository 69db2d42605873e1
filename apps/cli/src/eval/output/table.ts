import { indented, oneLine, styled } from '../../output/terminal.ts';
import type { Comparison } from '../compare.ts';
import { formatValue } from '../metrics.ts';
import type { Judged } from '../verdict.ts';
import { caveats, headline, particulars, range, signed, withMetrics } from './wording.ts';

const WORST_SHOWN = 5;
const LISTED = 10;

/** The first and last columns are words, and those between are figures. */
function columns(header: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const widths = header.map((_, at) => Math.max(...[header, ...rows].map((row) => row[at]?.length ?? 0)));
  const line = (row: string[]) =>
    row
      .map((cell, at) =>
        at === 0 || at === row.length - 1 ? cell.padEnd(widths[at] ?? 0) : cell.padStart(widths[at] ?? 0),
      )
      .join('  ')
      .trimEnd();
  return [styled('dim', line(header)), ...rows.map(line)];
}

function changes({ changes, baseline }: Comparison): string[] {
  const rows = withMetrics(changes).map(([metric, { before, after, difference, verdict }]) => [
    metric.name,
    formatValue(metric, before),
    formatValue(metric, after),
    signed(metric, difference.value),
    range(metric, difference, signed),
    String(difference.n),
    verdict === 'no clear change' ? '' : verdict,
  ]);
  return [
    styled('bold', `Against the run of ${baseline}`),
    ...columns(['metric', 'before', 'after', 'change', '95% interval', 'pairs', ''], rows),
  ];
}

function worst({ worst: cases }: Judged): string[] {
  if (cases.length === 0) return [];
  return [
    styled('bold', 'Worst cases'),
    ...cases
      .slice(0, WORST_SHOWN)
      .flatMap((one) => [
        indented('  ', oneLine(`${one.id}: ${one.faults.join('; ')}`, 300)),
        ...particulars(one).map(([label, text]) => indented(`    ${label.padEnd(10)}`, oneLine(text, 160))),
      ]),
    ...(cases.some(({ expected }) => expected.documents?.length)
      ? ['"shirabe explain QUESTION --expect DOCUMENT" names the step that lost a document.']
      : []),
  ];
}

export function reportAsTable(report: Judged): string {
  const figures = withMetrics(report.metrics).map(([metric, estimate]) => [
    metric.name,
    formatValue(metric, estimate.value),
    range(metric, estimate),
    String(estimate.n),
    metric.label,
  ]);
  return [
    [styled('bold', oneLine(headline(report), 300))],
    columns(['metric', 'value', '95% interval', 'n', ''], figures),
    report.comparison ? changes(report.comparison) : [],
    worst(report),
    ...caveats(report).map(({ heading, lines }) => [
      styled('yellow', `${heading}:`),
      ...lines.slice(0, LISTED).map((line) => indented('  ', oneLine(line, 600))),
      ...(lines.length > LISTED ? [`  and ${lines.length - LISTED} more; --json lists them all`] : []),
    ]),
    report.checks.map(
      ({ passed, detail }) => `${passed ? styled('green', 'Passed') : styled('red', 'Failed')}: ${detail}`,
    ),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
