import type { Change } from '@shirabe/contracts';
import type { Learned } from './learner.ts';

export type Setting = Extract<Change, { kind: 'vector_weight' | 'answer_at' }>;

/** The live release's settings, with some collections' replaced. Each still says what it was before any learning. */
export function replacing(live: Learned[], settings: Setting[]): Learned[] {
  const earlier = live.flatMap(({ change }) =>
    change.kind === 'vector_weight' || change.kind === 'answer_at' ? change : [],
  );
  const byCollection = new Map(earlier.map((change) => [change.collection, change]));
  for (const setting of settings)
    byCollection.set(setting.collection, {
      ...setting,
      from: byCollection.get(setting.collection)?.from ?? setting.from,
    });
  return [...byCollection.values()].map((change) => ({ change, sources: [] }));
}
