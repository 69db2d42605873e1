import type { Comparison } from '../compare.ts';
import { formatValue, valuesOf, type Metric } from '../metrics.ts';
import type { Judged } from '../verdict.ts';
import { markup, type Markup } from './markup.ts';
import { barChart, histogram, intervalPlot } from './plots.ts';
import { caveats, headline, particulars, range, signed, withMetrics } from './wording.ts';

const LISTED = 200;

const style = markup`
:root { color-scheme: light dark; --mark: light-dark(#2458a6, #86b4f5); --faint: light-dark(#5b6470, #a3abb6); --rule: #8885; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; margin-bottom: 0; } h2 { font-size: 1.15rem; margin-top: 2rem; } h3 { font-size: 1rem; margin-bottom: .3rem; }
small, dt, thead, .faint { color: var(--faint); }
.wide { overflow-x: auto; } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; font-weight: normal; }
th:first-child { text-align: left; padding-left: 0; white-space: normal; min-width: 12rem; } td svg { vertical-align: middle; }
svg { fill: var(--mark); } .rule { stroke: var(--rule); } .whisker { stroke: var(--mark); stroke-width: 2; }
text { fill: var(--faint); font-size: 11px; text-anchor: middle; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 1.5rem; margin-top: 2rem; } figure { margin: 0; }
.better { --mark: light-dark(#17703a, #6fd392); color: var(--mark); } .worse { --mark: light-dark(#b3261e, #ff9a91); color: var(--mark); }
dl { display: grid; grid-template-columns: 5.5rem 1fr; margin: 0; } dd { margin: 0; white-space: pre-wrap; max-height: 9em; overflow-y: auto; }`;

function table(header: string[], rows: Markup[]): Markup {
  if (rows.length === 0) return markup``;
  return markup`<div class="wide"><table><thead><tr>${header.map((name) => markup`<th>${name}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table></div>`;
}

function row(metric: Metric, cells: (Markup | string | number)[], kind = ''): Markup {
  return markup`<tr class="${kind}"><th scope="row">${metric.label} <small>${metric.name}</small></th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>
`;
}

function figures(report: Judged): Markup {
  const rows = withMetrics(report.metrics).map(([metric, estimate]) =>
    row(metric, [
      formatValue(metric, estimate.value),
      range(metric, estimate),
      estimate.n,
      metric.unit === 'share' ? intervalPlot(estimate, 0, 1) : '',
    ]),
  );
  return table(['metric', 'value', '95% interval', 'n', 'from 0 to 1'], rows);
}

function changes(comparison: Comparison): Markup {
  const all = withMetrics(comparison.changes);
  const ends = all.flatMap(([{ unit }, { difference }]) =>
    unit === 'share' ? [-difference.low, difference.high] : [],
  );
  const reach = Math.ceil(Math.max(0.05, ...ends) * 20) / 20;
  const rows = all.map(([metric, { before, after, difference, verdict }]) => {
    const clear = verdict === 'no clear change' ? '' : verdict;
    const cells = [
      `${formatValue(metric, before)} → ${formatValue(metric, after)}`,
      range(metric, difference, signed),
      clear,
      metric.unit === 'share' ? intervalPlot(difference, -reach, reach) : '',
    ];
    return row(metric, cells, clear);
  });
  return markup`<h2>Against the run of ${comparison.baseline}, over ${comparison.paired} pairs</h2>
${table(['metric', 'before → after', 'change, 95% interval', '', `from −${reach} to +${reach}`], rows)}`;
}

function plots({ rows }: Judged): Markup {
  const searched = rows.filter(({ output }) => output.documents);
  const ranks = [...Array.from({ length: 10 }, (_, at) => at + 1), undefined].map((rank) => ({
    label: String(rank ?? 'lower'),
    count: searched.filter(({ output }) => output.rank === rank).length,
  }));
  const times = Object.entries({ ask_ms: 'answer', search_ms: 'search', grade_ms: 'grade' }).map(
    ([score, work]) => histogram(`Milliseconds to ${work}`, valuesOf(rows, score)),
  );
  return markup`<div class="plots">${barChart('Rank of the first expected document', ranks)}${times}</div>`;
}

function worst({ worst: cases }: Judged): Markup {
  if (cases.length === 0) return markup``;
  const entries = cases.map(
    (one) => markup`<h3>${one.id}: ${one.faults.join('; ')}</h3>
<dl>${particulars(one).map(([label, text]) => markup`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`,
  );
  return markup`<h2>Worst cases</h2>${entries}`;
}

/** One file that runs no script and loads nothing, which its own policy enforces. */
export function reportAsPage(report: Judged): string {
  const checks = report.checks.map(
    ({ passed, detail }) =>
      markup`<p class="${passed ? 'better' : 'worse'}">${passed ? 'Passed' : 'Failed'}: ${detail}</p>`,
  );
  const qualifications = caveats(report).map(
    ({
      heading,
      lines,
    }) => markup`<h2>${heading}</h2><ul>${lines.slice(0, LISTED).map((line) => markup`<li>${line}</li>`)}
${lines.length > LISTED ? markup`<li>and ${lines.length - LISTED} more</li>` : ''}</ul>`,
  );
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${report.set}: Shirabe evaluation</title><style>${style}</style></head>
<body><h1>${headline(report)}</h1><p class="faint">Shirabe ${report.version}, ${report.created_at}</p>
${checks}${figures(report)}${report.comparison ? changes(report.comparison) : ''}${plots(report)}${qualifications}${worst(report)}
</body></html>
`.source;
}
