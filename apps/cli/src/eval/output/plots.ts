import type { Estimate } from '../scoring/index.ts';
import { markup, type Markup } from './markup.ts';

/** A dot with whiskers, on a scale from `from` to `to` that is ruled at its ends and its middle. */
export function intervalPlot({ value, low, high }: Estimate, from: number, to: number): Markup {
  const x = (at: number) => (6 + (188 * (at - from)) / (to - from)).toFixed(1);
  return markup`<svg viewBox="0 0 200 16" width="200" height="16" aria-hidden="true">
<path class="rule" d="M6 0v16M100 0v16M194 0v16"/>
<path class="whisker" d="M${x(low)} 8H${x(high)}"/><circle cx="${x(value)}" cy="8" r="4"/></svg>`;
}

export interface Bar {
  label: string;
  count: number;
}

export function barChart(caption: string, bars: Bar[]): Markup {
  const most = Math.max(...bars.map(({ count }) => count));
  if (!(most > 0)) return markup``;
  const step = 440 / bars.length;
  const drawn = bars.map(({ label, count }, at) => {
    const [middle, height] = [Math.round((at + 0.5) * step), Math.round((120 * count) / most)];
    const width = Math.round(0.8 * step);
    return markup`<rect x="${middle - width / 2}" y="${140 - height}" width="${width}" height="${height}"/>
<text x="${middle}" y="${135 - height}">${count || ''}</text><text x="${middle}" y="156">${label}</text>`;
  });
  return markup`<figure><figcaption>${caption}</figcaption>
<svg viewBox="0 0 440 162" role="img" aria-label="${caption}"><path class="rule" d="M0 140h440"/>${drawn}</svg></figure>`;
}

/** In bins of a round width, each named by where it starts. */
export function histogram(caption: string, values: number[]): Markup {
  const largest = values.reduce((most, value) => Math.max(most, value), 10);
  const power = 10 ** Math.floor(Math.log10(largest / 10));
  const width = power * ([1, 2, 5].find((times) => 10 * times * power > largest) ?? 10);
  const bars = Array.from({ length: Math.floor(largest / width) + 1 }, (_, at) => ({
    label: (at * width).toLocaleString('en'),
    count: values.filter((value) => Math.floor(value / width) === at).length,
  }));
  return barChart(caption, bars);
}
