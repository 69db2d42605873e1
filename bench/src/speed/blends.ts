import { createHash } from 'node:crypto';
import { batches, type Database } from '@shirabe/database';
import { languageOf, sentences } from '@shirabe/language';
import { readPassages, type StoredPassage } from './stored.ts';

export const LARGE = 'large';
/** Each document is open to one team. */
export const TEAMS = 100;
const PASSAGES_PER_DOCUMENT = 4;
const JAPANESE_SHARE = 0.3;

/** From 0 to 1, and the same in every run. */
function chance(...key: (string | number)[]): number {
  return createHash('sha256').update(key.join()).digest().readUInt32BE() / 2 ** 32;
}

function pick<Item>(items: Item[], ...key: (string | number)[]): Item {
  const item = items[Math.floor(chance(...key) * items.length)];
  if (!item) throw new Error('The data folder needs embedded passages in both English and Japanese.');
  return item;
}

function middleOf(text: string): number {
  const spans = sentences(text);
  return spans[Math.ceil(spans.length / 2)]?.start ?? text.length;
}

/** The start of one real passage and the end of another, with a vector near the first's: words and clusters stay real. */
function blend(first: StoredPassage, second: StoredPassage): { text: string; vector: Float32Array } {
  const sum = first.vector.map((value, at) => value + 0.5 * (second.vector[at] ?? 0));
  const length = Math.hypot(...sum);
  return {
    text: first.text.slice(0, middleOf(first.text)) + second.text.slice(middleOf(second.text)),
    vector: sum.map((value) => value / length),
  };
}

async function addDocument(trx: Database, collection_id: number, number: number): Promise<number> {
  const { key } = await trx
    .insertInto('documents')
    .values({ collection_id, id: String(number), sequence: 1, version: 1 })
    .returning('key')
    .executeTakeFirstOrThrow();
  await trx
    .insertInto('document_groups')
    .values({ document_key: key, name: `team-${number % TEAMS}` })
    .execute();
  const unused = { job_id: '', file_id: '', metadata: '{}', created_at: new Date(0).toISOString() };
  const { id } = await trx
    .insertInto('versions')
    .values({ ...unused, collection_id, document_key: key, sequence: 1, state: 'current' })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

/**
 * Writes a collection of blends of a data folder's passages straight into its database, as embedding so many would
 * take over an hour. Shirabe builds the indexes itself when it next starts.
 */
export async function addLargeCollection(db: Database, passages: number): Promise<void> {
  const { en = [], ja = [] } = Object.groupBy(await readPassages(db), ({ text }) => languageOf(text));
  await db.transaction().execute(async (trx) => {
    const { id: collection_id } = await trx
      .insertInto('collections')
      .values({ name: LARGE, service: 'research', description: '', created_at: new Date().toISOString() })
      .returning('id')
      .executeTakeFirstOrThrow();
    const numbers = Array.from({ length: passages }, (_, at) => at);
    for (const [document, own] of batches(numbers, PASSAGES_PER_DOCUMENT).entries()) {
      const version_id = await addDocument(trx, collection_id, document);
      const real = chance('language', document) < JAPANESE_SHARE ? ja : en;
      const blends = own.map((number) => ({
        ...blend(pick(real, 'first', number), pick(real, 'second', number)),
        text_hash: createHash('sha256').update(String(number)).digest('hex'),
      }));
      const rows = blends.map(({ text, text_hash }, position) => {
        // A hit's place tells which passage it is.
        const location = JSON.stringify({
          start: position,
          end: position + text.length,
          heading: null,
          page: null,
        });
        return { collection_id, version_id, position, text_hash, location, text, search_text: text };
      });
      await trx.insertInto('passages').values(rows).execute();
      const { model } = pick(real, 'model');
      await trx
        .insertInto('embeddings')
        .values(
          blends.map(({ text_hash, vector }) => ({
            collection_id,
            model,
            text_hash,
            vector: Buffer.from(vector.buffer),
          })),
        )
        .execute();
    }
  });
}
