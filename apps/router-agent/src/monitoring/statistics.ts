import { setImmediate } from 'node:timers/promises';
import { LATENCY_SAMPLE, RunStatus, type Statistics, type StatisticsQuery } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { sumBy } from 'es-toolkit';

const STEP_MS = { hour: 3_600_000, day: 86_400_000 };
const TIMED: RunStatus[] = ['answered', 'abstained', 'direct', 'completed'];

interface Reading {
  counts: { status: RunStatus; count: number }[];
  /** Each stands for `weight` runs, which is more than one in a period that was sampled. */
  latencies: { ms: number; weight: number }[];
}

async function readPeriod(db: Database, agent: string, start: string, end: string): Promise<Reading> {
  const runs = db
    .selectFrom('runs')
    .where('agent', '=', agent)
    .where('created_at', '>=', start)
    .where('created_at', '<', end);
  const counts = await runs
    .select(({ fn }) => ['status', fn.countAll<number>().as('count')])
    .groupBy('status')
    .execute();
  const sample = await runs
    .select(['created_at', 'ended_at'])
    .where('status', 'in', TIMED)
    // A run from before ends were recorded has none, or its start.
    .whereRef('ended_at', '>', 'created_at')
    .$narrowType<{ ended_at: string }>()
    .orderBy('created_at', 'desc')
    .limit(LATENCY_SAMPLE)
    .execute();
  const timed = sumBy(counts, ({ status, count }) => (TIMED.includes(status) ? count : 0));
  const weight = sample.length < LATENCY_SAMPLE ? 1 : timed / sample.length;
  return {
    counts,
    latencies: sample.map((run) => ({ ms: Date.parse(run.ended_at) - Date.parse(run.created_at), weight })),
  };
}

/** The least latency that this share of the runs stayed within. */
function percentile(sorted: Reading['latencies'], share: number): number {
  let left = share * sumBy(sorted, ({ weight }) => weight);
  return sorted.find(({ weight }) => (left -= weight) <= 0)?.ms ?? 0;
}

function figuresOf(readings: Reading[]): Statistics['total'] {
  const outcomes = Object.fromEntries(RunStatus.options.map((status) => [status, 0])) as Record<
    RunStatus,
    number
  >;
  for (const { status, count } of readings.flatMap(({ counts }) => counts)) outcomes[status] += count;
  const sorted = readings.flatMap(({ latencies }) => latencies).sort((a, b) => a.ms - b.ms);
  return {
    outcomes,
    latency_ms: sorted.length === 0 ? null : { p50: percentile(sorted, 0.5), p95: percentile(sorted, 0.95) },
  };
}

export async function runStatistics(
  db: Database,
  { agent, step, periods, until }: StatisticsQuery,
  signal: AbortSignal,
): Promise<Statistics> {
  const stepMs = STEP_MS[step];
  const end = until === undefined ? (Math.floor(Date.now() / stepMs) + 1) * stepMs : Date.parse(until);
  const timeAt = (stepsBack: number): string => new Date(end - stepsBack * stepMs).toISOString();
  const readings: (Reading & { start: string })[] = [];
  for (let back = periods; back > 0; back--) {
    // SQLite reads on the event loop, so questions get their turn between periods.
    await setImmediate(undefined, { signal });
    readings.push({ start: timeAt(back), ...(await readPeriod(db, agent, timeAt(back), timeAt(back - 1))) });
  }
  return {
    periods: readings.map((reading) => ({ start: reading.start, ...figuresOf([reading]) })),
    total: figuresOf(readings),
  };
}
