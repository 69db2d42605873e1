import { graphlib, layout } from '@dagrejs/dagre';
import type { RunInspection } from '@shirabe/contracts';
import type { ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { useNodeName } from '../runs/Steps.tsx';
import { strings } from './strings.ts';

interface Point {
  x: number;
  y: number;
}

const HEIGHT = 28;
const MARGIN = 10;

/** Near enough for a box: a wide character takes about an em, and the rest about half of one. */
const widthOf = (label: string): number => 22 + label.replace(/[^ -~]/g, '..').length * 6.2;

function arrange(edges: RunInspection['edges'], path: string[], nameOf: (node: string) => string) {
  const graph = new graphlib.Graph();
  const nodes = [...new Set(edges.flatMap(({ from, to }) => [from, to]))].map((id) => ({
    id,
    x: 0,
    y: 0,
    width: widthOf(nameOf(id)),
    height: HEIGHT,
  }));
  const lines = edges.map(({ from, to }) => {
    const isTaken = path.some((node, at) => node === from && path[at + 1] === to);
    // A heavy line is kept short and straight.
    return { from, to, isTaken, weight: isTaken ? 20 : 1, points: [] as Point[] };
  });
  graph.setGraph({ ranksep: 22, nodesep: 12, edgesep: 10 });
  for (const node of nodes) graph.setNode(node.id, node);
  for (const line of lines) graph.setEdge(line.from, line.to, line);
  // It writes places and sizes into the objects that it was given.
  layout(graph);
  // Its own measure of the whole leaves out the lines that go around the boxes.
  const xs = [
    ...nodes.flatMap(({ x, width }) => [x - width / 2, x + width / 2]),
    ...lines.flatMap(({ points }) => points.map(({ x }) => x)),
  ];
  const left = Math.min(...xs) - MARGIN;
  const width = Math.max(...xs) + MARGIN - left;
  const height = Math.max(...nodes.map(({ y }) => y)) + HEIGHT / 2 + 2 * MARGIN;
  return { viewBox: [left, -MARGIN, width, height].join(' '), width, nodes, lines };
}

/** A line that rounds its corners. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const next = points[at + 1];
      if (at === 0 || !next) return `${at === 0 ? 'M' : 'L'}${x} ${y}`;
      return at === points.length - 2
        ? `Q${x} ${y} ${next.x} ${next.y}`
        : `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join('');
}

/** An agent's graph, with the path of one run through it. */
export function Graph({ edges, path }: { edges: RunInspection['edges']; path: string[] }): ReactNode {
  const t = useStrings(strings);
  const nameOf = useNodeName();
  const { viewBox, width, nodes, lines } = arrange(edges, path, nameOf);
  const { taken = [], other = [] } = Object.groupBy(lines, ({ isTaken }) => (isTaken ? 'taken' : 'other'));
  return (
    <svg className="graph" viewBox={viewBox} width={width} role="img" aria-label={t.path(path.map(nameOf))}>
      {Object.entries({ other, taken }).map(([kind, ofKind]) => (
        <g key={kind} className={`graph-lines ${kind}`}>
          <marker
            id={`arrow-${kind}`}
            viewBox="0 0 8 8"
            refX={7}
            refY={4}
            markerWidth={7}
            markerHeight={7}
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {ofKind.map(({ from, to, points }) => (
            <path key={`${from} ${to}`} d={curve(points)} markerEnd={`url(#arrow-${kind})`} />
          ))}
        </g>
      ))}
      {nodes.map(({ id, x, y, width }) => {
        const visits = path.filter((node) => node === id).length;
        return (
          <g
            key={id}
            className={`graph-node ${visits > 0 ? 'taken' : ''}`}
            transform={`translate(${x} ${y})`}
          >
            <title>{id}</title>
            <rect
              x={-width / 2}
              y={-HEIGHT / 2}
              width={width}
              height={HEIGHT}
              rx={id.startsWith('__') ? HEIGHT / 2 : 7}
            />
            <text>{nameOf(id)}</text>
            {visits > 1 && (
              <g className="graph-visits" transform={`translate(${width / 2} ${-HEIGHT / 2})`}>
                <circle r={8} />
                <text>{visits}</text>
              </g>
            )}
          </g>
        );
      })}
    </svg>
  );
}
