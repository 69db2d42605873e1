import type { Change } from './api/releases.ts';
import type { Tuning } from './tuning.ts';

/** The config file's tuning under a release's changes. Learned examples take the place of a signature's own. */
export function withChanges(base: Tuning, changes: readonly Change[]): Tuning {
  const collections = new Map(Object.entries(base.collections));
  const prompts = new Map(Object.entries(base.prompts));
  const examples = changes.filter((change) => change.kind === 'example');
  for (const [name, own] of Map.groupBy(examples, ({ signature }) => signature))
    prompts.set(name, { ...prompts.get(name), examples: own.map(({ example }) => example) });
  for (const change of changes) {
    if (change.kind === 'instructions')
      prompts.set(change.signature, { ...prompts.get(change.signature), instructions: change.to });
    if (change.kind === 'vector_weight' || change.kind === 'answer_at')
      collections.set(change.collection, { ...collections.get(change.collection), [change.kind]: change.to });
  }
  return { ...base, collections: Object.fromEntries(collections), prompts: Object.fromEntries(prompts) };
}
