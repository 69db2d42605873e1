/** One decision, among rows of signals. */
export interface Example {
  rows: number[][];
  weight: number;
}

const STEPS = 400;

function dot(weights: number[], row: number[]): number {
  return row.reduce((sum, value, at) => sum + value * (weights[at] ?? 0), 0);
}

/** Gradient descent with momentum. `slopes` gives the loss's derivative by each row's score. */
export function fitWeights<One extends Example>(
  examples: One[],
  slopes: (scores: number[], example: One) => number[],
  shrink: number,
): number[] {
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  let weights = (examples[0]?.rows[0] ?? []).map(() => 0);
  let velocity = weights;
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => 2 * shrink * weight);
    for (const example of examples) {
      const scores = example.rows.map((row) => dot(weights, row));
      for (const [place, slope] of slopes(scores, example).entries()) {
        example.rows[place]?.forEach((value, at) => {
          gradient[at] = (gradient[at] ?? 0) + (slope * value * example.weight) / total;
        });
      }
    }
    velocity = velocity.map((speed, at) => 0.95 * speed - 0.2 * (gradient[at] ?? 0));
    weights = weights.map((weight, at) => weight + (velocity[at] ?? 0));
  }
  return weights;
}

export function named(names: readonly string[], weights: number[]): Record<string, number> {
  return Object.fromEntries(names.map((name, at) => [name, Number(weights[at]?.toFixed(2))]));
}

export function shareOf<Item>(items: Item[], holds: (item: Item) => boolean): number | null {
  return items.length > 0 ? Number((items.filter(holds).length / items.length).toFixed(2)) : null;
}
