// DrawingML: the text of shapes, charts and SmartArt, which all three kinds of Office file share.
import type { Block } from '../../blocks.ts';
import type { Archive, Link } from './archive.ts';
import { displayed } from './cell-format.ts';
import { all, first, type XmlElement } from './xml.ts';

/** Past this a chart is a plot of measurements, whose numbers nobody reads off it. */
const MOST_POINTS = 100;

export function paragraphText(paragraph: XmlElement): string {
  const parts = all(paragraph, 't', 'br', 'pPr').map(({ name, text }) => (name === 'br' ? '\n' : text));
  return parts.join('').trim();
}

/** A line for each paragraph below an element. */
export function textIn(element: XmlElement | undefined): string {
  return all(element, 'p').map(paragraphText).filter(Boolean).join('\n');
}

function pointsIn(data: XmlElement | undefined): string[] {
  const points: string[] = [];
  const pattern = first(data, 'formatCode')?.text;
  for (const point of all(first(data, 'lvl') ?? data, 'pt')) {
    const [at, value] = [Number(point.attributes.idx), first(point, 'v')?.text ?? ''];
    if (!(at < MOST_POINTS)) return [];
    points[at] = pattern ? displayed(value, pattern) : value;
  }
  return points;
}

function chartBlocks(chart: XmlElement): Block[] {
  const titles = all(chart, 'title').map((title) => textIn(title) || (first(title, 'v')?.text ?? ''));
  const series = all(chart, 'ser');
  const names = series.map(
    ({ children }) =>
      first(
        children.find(({ name }) => name === 'tx'),
        'v',
      )?.text ?? '',
  );
  const values = series.map((one) => pointsIn(first(one, 'val')));
  const rows = pointsIn(first(series[0], 'cat')).flatMap((category, at) => [
    [category, ...values.map((points) => points[at] ?? '')],
  ]);
  return [
    ...titles.map((text): Block => ({ kind: 'paragraph', text })),
    rows.length > 0
      ? { kind: 'table', header: ['', ...names], rows }
      : { kind: 'paragraph', text: names.join('\n') },
  ];
}

/** What a chart or a SmartArt diagram says; nothing for a link to anything else. */
export async function figureBlocks(archive: Archive, link: Link | undefined): Promise<Block[]> {
  if (!link || !archive.has(link.path)) return [];
  if (link.type === 'chart' || link.type === 'chartEx') return chartBlocks(await archive.xml(link.path));
  if (link.type === 'diagramData') return [{ kind: 'paragraph', text: textIn(await archive.xml(link.path)) }];
  return [];
}
