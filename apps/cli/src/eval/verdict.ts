import { count } from '../output/terminal.ts';
import { compareReports, type Comparison } from './compare.ts';
import { formatValue, metrics, type Metric } from './metrics.ts';
import type { Report } from './report.ts';
import { worstCases, type WorstCase } from './worst.ts';

export interface Threshold {
  metric: Metric;
  value: number;
}

export interface Demands {
  min?: Threshold[];
  max?: Threshold[];
  failIfWorse?: boolean;
  allowMissing?: boolean;
}

interface Check {
  passed: boolean;
  detail: string;
}

/** A report, with all that is worked out from it. */
export interface Judged extends Report {
  comparison: Comparison | null;
  checks: Check[];
  /** 2 when a check failed; else 3 when the scores don't cover all that was to be run. */
  exit_code: 0 | 2 | 3;
  worst: WorstCase[];
}

/** A metric that was not measured fails, or a set that lost its labels would pass every check. */
function checkThreshold(report: Report, { metric, value }: Threshold, bound: 'least' | 'most'): Check {
  const measured = report.metrics[metric.name]?.value;
  const wanted = `must be at ${bound} ${value}`;
  if (measured === undefined)
    return { passed: false, detail: `${metric.name} ${wanted}, and was not measured.` };
  const passed = bound === 'least' ? measured >= value : measured <= value;
  const rounded = formatValue(metric, measured);
  // Rounded, a near miss would read as the threshold itself.
  const shown = !passed && rounded === formatValue(metric, value) ? measured.toPrecision(6) : rounded;
  return { passed, detail: `${metric.name} ${wanted}, and is ${shown}.` };
}

/** Times and costs are left to thresholds: a busier machine alone makes them clearly worse. */
function checkNoneWorse({ paired, changes }: Comparison): Check {
  if (paired === 0)
    return { passed: false, detail: 'Nothing could be compared. Give a baseline of the same set.' };
  const worse = metrics.filter(({ name, unit }) => unit === 'share' && changes[name]?.verdict === 'worse');
  return worse.length > 0
    ? {
        passed: false,
        detail: `Clearly worse than the baseline: ${worse.map(({ name }) => name).join(', ')}.`,
      }
    : { passed: true, detail: `No score is clearly worse than the baseline, over ${count(paired, 'pair')}.` };
}

export function judge(report: Report, baseline: Report | undefined, demands: Demands): Judged {
  const { min = [], max = [], failIfWorse, allowMissing } = demands;
  const comparison = baseline ? compareReports(report, baseline) : null;
  const checks = [
    ...min.map((threshold) => checkThreshold(report, threshold, 'least')),
    ...max.map((threshold) => checkThreshold(report, threshold, 'most')),
    ...(failIfWorse && comparison ? [checkNoneWorse(comparison)] : []),
  ];
  const { rows, ...summary } = report;
  const isWhole =
    rows.length > 0 &&
    rows.every(({ error }) => error === null) &&
    (allowMissing ?? report.missing.length === 0);
  const unlessFailed = isWhole ? 0 : 3;
  const exit_code = checks.every(({ passed }) => passed) ? unlessFailed : 2;
  return { ...summary, comparison, checks, exit_code, worst: worstCases(rows), rows };
}
