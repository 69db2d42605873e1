import {
  balancedShareOf,
  differences,
  meanOf,
  meanOfGroups,
  pairedQuantileDifference,
  quantileOf,
  shareOf,
  type Estimate,
} from './scoring/index.ts';

/** What was measured of one question or case. A score that doesn't apply to it is left out. */
export type Scores = Partial<Record<string, number>>;

export interface Metric {
  name: string;
  label: string;
  better: 'higher' | 'lower';
  /** A share runs from 0 to 1, and says how good the results are. The others say what they cost. */
  unit: 'share' | 'count' | 'ms';
  /** The scores that it is made from. Each makes a group of values. */
  scores: string[];
  estimate: (groups: number[][]) => Estimate;
  difference: (ours: number[][], theirs: number[][]) => Estimate;
}

function meanDifference(ours: number[][], theirs: number[][]): Estimate {
  return meanOfGroups(ours.map((values, at) => differences(values, theirs[at] ?? [])));
}

function share(name: string, label: string, better: Metric['better'] = 'higher'): Metric {
  const estimate = (groups: number[][]) => shareOf(groups.flat());
  return { name, label, better, unit: 'share', scores: [name], estimate, difference: meanDifference };
}

function cost(name: string, label: string): Metric {
  return { ...share(name, label, 'lower'), unit: 'count', estimate: (groups) => meanOf(groups.flat()) };
}

function times(score: string, label: string): Metric[] {
  return [50, 95].map((percent) => ({
    name: `${score}_p${percent}`,
    label: `${label}, ${percent === 50 ? 'median' : '95th percentile'}`,
    better: 'lower',
    unit: 'ms',
    scores: [score],
    estimate: (groups) => quantileOf(percent / 100, groups.flat()),
    difference: (ours, theirs) => pairedQuantileDifference(percent / 100, ours.flat(), theirs.flat()),
  }));
}

export const metrics: Metric[] = [
  share('ndcg_at_10', 'nDCG@10'),
  share('recall_at_10', 'recall in the top ten'),
  share('all_in_top_5', 'all expected in the top five'),
  share('routed_first', 'right collection first'),
  cost('collections_searched', 'collections fully searched'),
  share('answered', 'answers when it should'),
  share('cites_expected', 'cites an expected document'),
  share('holds_answer', 'holds the expected text'),
  share('holds_answer_short', 'holds it, and is short'),
  share('abstained', 'abstains when it should'),
  {
    ...share('grader_balanced_accuracy', 'balanced accuracy of the grader'),
    scores: ['supported_passed', 'unsupported_refused'],
    estimate: balancedShareOf,
  },
  share('supported_passed', 'passes supported answers'),
  share('unsupported_refused', 'refuses unsupported answers'),
  share('grader_error_rate', 'cases graded wrongly', 'lower'),
  share('degraded', 'a part was missing', 'lower'),
  ...times('ask_ms', 'time to answer'),
  ...times('search_ms', 'time to search'),
  ...times('grade_ms', 'time to grade'),
  cost('model_calls', 'chat calls a question'),
  cost('input_tokens', 'input tokens a question'),
  cost('output_tokens', 'output tokens a question'),
];

export function valuesOf(rows: { scores: Scores }[], score: string): number[] {
  return rows.flatMap(({ scores }) => scores[score] ?? []);
}

/** Each metric that the rows have scores for. */
export function summarise(rows: { scores: Scores }[]): Record<string, Estimate> {
  return Object.fromEntries(
    metrics.flatMap(({ name, scores, estimate }) => {
      const groups = scores.map((score) => valuesOf(rows, score));
      return groups.every(({ length }) => length > 0) ? [[name, estimate(groups)]] : [];
    }),
  );
}

export function formatValue({ unit }: Metric, value: number): string {
  if (unit === 'ms' || Math.abs(value) >= 100) return Math.round(value).toLocaleString('en');
  return value.toFixed(unit === 'share' ? 3 : 2);
}
