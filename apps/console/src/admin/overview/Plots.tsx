import { useState, type ReactNode } from 'react';
import { useFormat } from '../../i18n/format.ts';
import { useStrings } from '../../i18n/strings.ts';
import { axisTop, countOf, outcomeNames, type Figures } from './series.ts';
import { strings } from './strings.ts';

export interface Period extends Figures {
  label: string;
}

interface PlotProps {
  title: string;
  periods: Period[];
  top: number;
  tick: (value: number) => string;
  /** Each series, with its value in words for the period pointed at, or for all of them. */
  legend: (figures: Figures) => { series: string; name: string; value: string }[];
  total: Figures;
  column: (period: Period) => ReactNode;
  /** Drawn across the columns. */
  children?: ReactNode;
}

/** The drawing is for the eye. The legend, and the table below the plots, give the same figures in words. */
function Plot({ title, periods, top, tick, legend, total, column, children }: PlotProps): ReactNode {
  const [pointedAt, point] = useState<number>();
  const pointed = pointedAt === undefined ? undefined : periods[pointedAt];
  return (
    <figure className="card plot">
      <figcaption className="row between">
        <h3>{title}</h3>
        <small>{pointed?.label}</small>
      </figcaption>
      <div className="plot-frame" aria-hidden>
        <div className="plot-ticks">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{tick(value)}</span>
          ))}
        </div>
        <div className="plot-area" onMouseLeave={() => point(undefined)}>
          {children}
          {periods.map((period, at) => (
            <div key={at} className="plot-column" onMouseEnter={() => point(at)}>
              {column(period)}
            </div>
          ))}
        </div>
        <div className="plot-times">
          <span>{periods[0]?.label}</span>
          <span>{periods.at(-1)?.label}</span>
        </div>
      </div>
      <ul className="plain-list plot-legend">
        {legend(pointed ?? total).map(({ series, name, value }) => (
          <li key={series} data-series={series}>
            {name} <strong>{value}</strong>
          </li>
        ))}
      </ul>
    </figure>
  );
}

type Data = Pick<PlotProps, 'periods' | 'total'>;

export function OutcomesPlot(data: Data): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const top = axisTop(Math.max(...data.periods.map((period) => countOf(period))));
  return (
    <Plot
      {...data}
      title={t.outcomesTitle}
      top={top}
      tick={format.number}
      legend={(figures) =>
        outcomeNames.map((series) => ({
          series,
          name: t.outcomes[series],
          value: format.number(countOf(figures, series)),
        }))
      }
      column={(period) =>
        outcomeNames.map((series) => (
          <div
            key={series}
            className="plot-bar"
            data-series={series}
            style={{ height: `${(100 * countOf(period, series)) / top}%` }}
          />
        ))
      }
    />
  );
}

const PERCENTILES = ['p50', 'p95'] as const;

export function LatencyPlot(data: Data): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const { periods } = data;
  const top = axisTop(Math.max(...periods.map(({ latency_ms }) => latency_ms?.p95 ?? 0)));
  // The line breaks where a period had no runs.
  const lineOf = (series: (typeof PERCENTILES)[number]): string =>
    periods
      .map(({ latency_ms }, at) =>
        latency_ms
          ? `${periods[at - 1]?.latency_ms ? 'L' : 'M'}${at + 0.5} ${100 - (100 * latency_ms[series]) / top}`
          : '',
      )
      .join('');
  return (
    <Plot
      {...data}
      title={t.latencyTitle}
      top={top}
      tick={(ms) => (ms === 0 ? '0' : format.duration(ms))}
      legend={({ latency_ms }) =>
        PERCENTILES.map((series) => ({
          series,
          name: t[series],
          value: latency_ms ? format.duration(latency_ms[series]) : '–',
        }))
      }
      column={({ latency_ms }) =>
        latency_ms &&
        PERCENTILES.toReversed().map((series) => (
          <div
            key={series}
            className="plot-dot"
            data-series={series}
            style={{ bottom: `${(100 * latency_ms[series]) / top}%` }}
          />
        ))
      }
    >
      <svg viewBox={`0 0 ${periods.length} 100`} preserveAspectRatio="none">
        {PERCENTILES.map((series) => (
          <path key={series} data-series={series} d={lineOf(series)} />
        ))}
      </svg>
    </Plot>
  );
}
