import type { Change } from './api/releases.ts';
import type { Tuning } from './tuning.ts';

/** The config file's tuning under a release's weights and thresholds. Wordings and prompts travel apart from it. */
export function withChanges(base: Tuning, changes: readonly Change[]): Tuning {
  const collections = new Map(Object.entries(base.collections));
  for (const change of changes) {
    if (change.kind === 'vector_weight' || change.kind === 'answer_at')
      collections.set(change.collection, { ...collections.get(change.collection), [change.kind]: change.to });
  }
  return { ...base, collections: Object.fromEntries(collections) };
}
