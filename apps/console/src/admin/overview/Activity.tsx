import type { Agent, Statistics, StatisticsQuery } from '@shirabe/contracts';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAgentWords } from '../../agents/names.ts';
import { api } from '../../api/client.ts';
import { useList } from '../../api/queries.ts';
import { useFormat } from '../../i18n/format.ts';
import { useLanguage, useStrings } from '../../i18n/strings.ts';
import { Choice } from '../../ui/Choice.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Section } from '../Section.tsx';
import { LatencyPlot, OutcomesPlot, type Period } from './Plots.tsx';
import { countOf, outcomeNames, type Figures } from './series.ts';
import { strings } from './strings.ts';

const READ_EVERY_MS = 60_000;
const RANGES = {
  day: { step: 'hour', periods: 24 },
  week: { step: 'day', periods: 7 },
  month: { step: 'day', periods: 30 },
} as const;

/** Periods end with the viewer's hour or day, and are named in their zone. */
async function readPeriods(agent: string, range: keyof typeof RANGES, language: string, signal: AbortSignal) {
  const { step, periods } = RANGES[range];
  const end = new Date();
  end.setHours(step === 'day' ? 24 : end.getHours() + 1, 0, 0, 0);
  const query = { agent, step, periods, until: end.toISOString() } satisfies StatisticsQuery;
  const read = await api.get<Statistics>('/v1/statistics', query, signal);
  const names = new Intl.DateTimeFormat(
    language,
    step === 'day' ? { month: 'short', day: 'numeric' } : { weekday: 'short', hour: 'numeric' },
  );
  // A day is named by its middle, which a change to summer time does not move to another date.
  const middle = step === 'day' ? 12 * 3_600_000 : 0;
  return {
    ...read,
    periods: read.periods.map((one) => ({ ...one, label: names.format(Date.parse(one.start) + middle) })),
  };
}

function Headlines({ total }: { total: Figures }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const runs = countOf(total);
  const figures = [
    [t.runs, format.number(runs)],
    [t.outcomes.answered, format.percent(countOf(total, 'answered') / runs)],
    [t.outcomes.abstained, format.percent(countOf(total, 'abstained') / runs)],
    [t.medianTime, total.latency_ms ? format.duration(total.latency_ms.p50) : '–'],
  ];
  return (
    <dl className="headlines">
      {figures.map(([name, value]) => (
        <div key={name} className="card">
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Table({ periods }: { periods: Period[] }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  return (
    <details className="plot-table">
      <summary>{t.asTable}</summary>
      <div className="scroll" tabIndex={0} role="group" aria-label={t.asTable}>
        <table>
          <thead>
            <tr>
              {[t.period, ...outcomeNames.map((name) => t.outcomes[name]), t.p50, t.p95].map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {periods.toReversed().map((period, at) => (
              <tr key={at}>
                <th scope="row">{period.label}</th>
                {outcomeNames.map((name) => (
                  <td key={name}>{format.number(countOf(period, name))}</td>
                ))}
                <td>{period.latency_ms ? format.duration(period.latency_ms.p50) : '–'}</td>
                <td>{period.latency_ms ? format.duration(period.latency_ms.p95) : '–'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}

export function Activity(): ReactNode {
  const t = useStrings(strings);
  const language = useLanguage();
  const wordsOf = useAgentWords();
  const [agent, setAgent] = useState('answer');
  const [range, setRange] = useState<keyof typeof RANGES>('week');
  const { data: agents = [] } = useList<Agent>('/v1/agents');
  const statistics = useQuery({
    queryKey: ['/v1/statistics', agent, range, language],
    queryFn: ({ signal }) => readPeriods(agent, range, language, signal),
    placeholderData: keepPreviousData,
    refetchInterval: READ_EVERY_MS,
  });
  const filters = (
    <>
      <select
        className="admin-filter"
        aria-label={t.agent}
        value={agent}
        onChange={({ target }) => setAgent(target.value)}
      >
        {[...new Set(['answer', ...agents.map(({ name }) => name)])].map((name) => (
          <option key={name} value={name}>
            {wordsOf({ name }).title}
          </option>
        ))}
      </select>
      <Choice label={t.period} options={t.ranges} value={range} onChange={setRange} />
    </>
  );
  return (
    <Section title={t.activity} actions={filters}>
      <Loaded query={statistics}>
        {(data) =>
          countOf(data.total) === 0 ? (
            <div className="card">
              <Empty icon={ChartColumn} title={t.noRuns}>
                {t.noRunsHint}
              </Empty>
            </div>
          ) : (
            <>
              <Headlines total={data.total} />
              <div className="plots">
                <OutcomesPlot {...data} />
                <LatencyPlot {...data} />
              </div>
              <Table periods={data.periods} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
