import { metrics, valuesOf } from './metrics.ts';
import type { Report, Row } from './report.ts';
import type { Estimate } from './scoring/index.ts';

export interface Change {
  /** Both are of the paired rows alone. */
  before: number;
  after: number;
  difference: Estimate;
  verdict: 'better' | 'worse' | 'no clear change';
}

export interface Comparison {
  /** When the baseline was run. */
  baseline: string;
  paired: number;
  changes: Record<string, Change>;
  notes: string[];
}

/** A bootstrap is too sure of a handful. Five changes, all one way, still come by chance once in sixteen times. */
const FEWEST_CHANGED = 6;

type Pair = readonly [ours: Row, theirs: Row];

function changesIn(pairs: Pair[]): Comparison['changes'] {
  const entries = metrics.flatMap(({ name, scores, better, estimate, difference: between }) => {
    const groups = scores.map((score) => {
      const both = pairs.filter((pair) => pair.every((row) => row.scores[score] !== undefined));
      return {
        ours: valuesOf(
          both.map(([row]) => row),
          score,
        ),
        theirs: valuesOf(
          both.map(([, row]) => row),
          score,
        ),
        changed: both.filter(([ours, theirs]) => ours.scores[score] !== theirs.scores[score]).length,
      };
    });
    if (groups.some(({ ours }) => ours.length === 0)) return [];
    const [ours, theirs] = [groups.map((group) => group.ours), groups.map((group) => group.theirs)];
    const difference = between(ours, theirs);
    const changed = groups.reduce((sum, group) => sum + group.changed, 0);
    const isClear = changed >= FEWEST_CHANGED && (difference.low > 0 || difference.high < 0);
    const direction = difference.low > 0 === (better === 'higher') ? 'better' : 'worse';
    const change: Change = {
      before: estimate(theirs).value,
      after: estimate(ours).value,
      difference,
      verdict: isClear ? direction : 'no clear change',
    };
    return [[name, change] as const];
  });
  return Object.fromEntries(entries);
}

/** Question by question, so that how hard each one is drops out. */
export function compareReports(report: Report, baseline: Report): Comparison {
  const earlier = new Map(baseline.rows.filter(({ error }) => error === null).map((row) => [row.key, row]));
  const pairs = report.rows.flatMap((row): Pair[] => {
    const other = earlier.get(row.key);
    return other && row.error === null ? [[row, other]] : [];
  });
  const differing = (['search_only', 'collection', 'collections', 'concurrency'] as const).filter(
    (option) => String(report.options[option]) !== String(baseline.options[option]),
  );
  return {
    baseline: baseline.created_at,
    paired: pairs.length,
    changes: changesIn(pairs),
    notes: [
      ...(pairs.length === 0 ? ['The baseline has no scored question in common with this run.'] : []),
      ...(differing.length > 0 ? [`The baseline was run with other options: ${differing.join(', ')}.`] : []),
    ],
  };
}
