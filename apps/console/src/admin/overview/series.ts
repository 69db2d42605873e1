import type { RunStatus, Statistics } from '@shirabe/contracts';

export type Figures = Statistics['total'];

/** The statuses behind each colour of the outcomes' plot, from the bottom up. */
const OUTCOMES = {
  answered: ['answered', 'completed'],
  abstained: ['abstained'],
  failed: ['failed'],
  other: ['direct', 'cancelled', 'interrupted', 'running'],
} satisfies Record<string, RunStatus[]>;
export type Outcome = keyof typeof OUTCOMES;
export const outcomeNames = Object.keys(OUTCOMES) as Outcome[];

export function countOf({ outcomes }: Figures, outcome?: Outcome): number {
  const statuses = outcome ? OUTCOMES[outcome] : Object.values(OUTCOMES).flat();
  return statuses.reduce((sum, status) => sum + outcomes[status], 0);
}

/** A round number, at least `most`, whose half is whole too. */
export function axisTop(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return Math.max(2, power * ([1, 2, 4, 6, 8].find((times) => times * power >= most) ?? 10));
}
