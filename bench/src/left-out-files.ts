import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Query } from './sets.ts';

/** Both keep the fields that they don't name, for the set that is written. */
export const SetDocument = z.looseObject({ id: z.string(), title: z.string().default(''), text: z.string() });
export const SetQuery = Query.loose();

/** In an order that only the seed and the keys decide. */
export function shuffled<Item>(items: Item[], keyOf: (item: Item) => string, seed: string): Item[] {
  return items
    .map((item) => ({
      item,
      lot: createHash('sha256')
        .update(`${seed}\n${keyOf(item)}`)
        .digest('hex'),
    }))
    .sort((a, b) => a.lot.localeCompare(b.lot))
    .map(({ item }) => item);
}

export async function writeSet(
  folder: string,
  corpus: object[],
  queries: z.infer<typeof SetQuery>[],
): Promise<void> {
  const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'corpus.jsonl'), lines(corpus));
  await writeFile(join(folder, 'queries.jsonl'), lines(queries));
  const unanswerable = queries.filter(({ answerable }) => !answerable).length;
  console.log(
    `${folder}: ${corpus.length} documents, ${queries.length} questions, ${unanswerable} unanswerable`,
  );
}
