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

/** Near enough for a box: a wide character takes about an em, and the rest about half of one. */
const widthOf = (label: string): number => 26 + label.replace(/[^ -~]/g, '..').length * 6.4;

function arrange(edges: RunInspection['edges'], nameOf: (node: string) => string) {
  const graph = new graphlib.Graph();
  const size = { ranksep: 24, nodesep: 14, edgesep: 12, marginx: 12, marginy: 10, width: 0, height: 0 };
  const nodes = [...new Set(edges.flatMap(({ from, to }) => [from, to]))].map((id) => ({
    id,
    x: 0,
    y: 0,
    width: widthOf(nameOf(id)),
    height: HEIGHT,
  }));
  const lines = edges.map((edge) => ({ ...edge, points: [] as Point[] }));
  graph.setGraph(size);
  for (const node of nodes) graph.setNode(node.id, node);
  for (const line of lines) graph.setEdge(line.from, line.to, line);
  // It writes places and sizes into the objects that it was given.
  layout(graph);
  return { size, nodes, lines };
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
  const { size, nodes, lines } = arrange(edges, nameOf);
  const isTaken = (from: string, to: string): boolean =>
    path.some((node, at) => node === from && path[at + 1] === to);
  const { taken = [], other = [] } = Object.groupBy(lines, ({ from, to }) =>
    isTaken(from, to) ? 'taken' : 'other',
  );
  return (
    <svg
      className="graph"
      viewBox={`0 0 ${size.width} ${size.height}`}
      width={size.width}
      role="img"
      aria-label={t.path(path.map(nameOf))}
    >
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
