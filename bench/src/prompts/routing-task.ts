import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { sortBy, uniq } from 'es-toolkit';
import { Query, readLines } from '../sets.ts';

/** Each set stands for a collection, described as its owner might. */
const COLLECTIONS = [
  { set: 'aws-docs', name: 'cloud', description: 'Guides to Amazon Web Services.' },
  { set: 'hotpotqa', name: 'general', description: 'Encyclopedia articles on people, places and works.' },
  { set: 'scifact', name: 'research', description: 'Abstracts of biomedical papers.' },
  { set: 'techqa', name: 'support', description: 'Support notes on IBM software.' },
];
const TESTED_EACH = 25;
const TAUGHT_EACH = 24;
const CHARACTERS = 160;

export interface Routed {
  question: string;
  collection: string;
}

export interface RoutingTask {
  collections: { name: string; description: string }[];
  /** Any first stretch of it holds the collections in equal shares. */
  train: Routed[];
  test: Routed[];
}

function shuffled<Item>(items: Item[], seed: string): Item[] {
  const keyed = items.map((item) => ({
    item,
    key: createHash('sha256')
      .update(`${seed} ${JSON.stringify(item)}`)
      .digest('hex'),
  }));
  return sortBy(keyed, ['key']).map(({ item }) => item);
}

/** The seed orders the training questions. The test questions are the same for every seed. */
export async function routingTask(folder: string, seed: number): Promise<RoutingTask> {
  const lists = await Promise.all(
    COLLECTIONS.map(async ({ set, name }) => {
      const queries = await readLines(join(folder, set, 'queries.jsonl'), Query);
      const firstLines = queries.map(({ question }) => (question.split('\n')[0] ?? '').trim());
      const all = shuffled(uniq(firstLines.filter((line) => line && line.length <= CHARACTERS)), 'split').map(
        (question) => ({ question, collection: name }),
      );
      return { test: all.slice(0, TESTED_EACH), train: shuffled(all.slice(TESTED_EACH), String(seed)) };
    }),
  );
  return {
    collections: COLLECTIONS.map(({ name, description }) => ({ name, description })),
    train: Array.from({ length: TAUGHT_EACH }, (_, at) =>
      shuffled(
        lists.flatMap(({ train }) => train[at] ?? []),
        String(seed),
      ),
    ).flat(),
    test: lists.flatMap(({ test }) => test),
  };
}
