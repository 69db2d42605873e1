import { join } from 'node:path';
import { adminCaller, defaultTuning, headingTrail, KeywordWeights } from '@shirabe/contracts';
import { findCollection, type CollectionRow, type Database } from '@shirabe/database';
import { terms } from '@shirabe/language';
import type { Embedder } from '@shirabe/models';
import { chooseKeywords } from '@shirabe/retrieval/indexes/choice';
import { indexesOf } from '@shirabe/retrieval/indexes/records';
import { openKeywordIndex, openVectorStores } from '@shirabe/retrieval/indexes/stores';
import { loadPassages } from '@shirabe/retrieval/search/passages';
import { search } from '@shirabe/retrieval/search/search';
import { z } from 'zod';
import { halfOf, Query, readLines } from './sets.ts';

/** A search, with all that the evidence model and the quoter read of it. */
export const Searched = z.object({
  set: z.string(),
  query: Query,
  /** Only `own` can be answered: the others lack the relevant documents, or never had any. */
  kind: z.enum(['own', 'unanswerable', 'left out', 'elsewhere']),
  weights: KeywordWeights,
  absent: z.array(z.string()),
  passages: z.number(),
  matches: z.array(
    z.object({
      document_id: z.string(),
      title: z.string(),
      context: z.string(),
      text: z.string(),
      searchText: z.string(),
      fused: z.number(),
      similarity: z.number().nullable(),
    }),
  ),
});
export type Searched = z.infer<typeof Searched>;

const MOST_QUESTIONS = 260;
const stores = await openVectorStores();

async function keywordsOf(db: Database, { id, name }: CollectionRow) {
  const { whole } = await chooseKeywords(db, id);
  if (!whole) throw new Error(`${name} is still being indexed. Let \`shirabe up\` finish first.`);
  return openKeywordIndex(db, whole.id);
}

/** Takes documents out as if they had never been added, with those of the same title: the rest of their article. */
async function leaveOut(trx: Database, collection: CollectionRow, ids: string[]): Promise<void> {
  const versions = trx.selectFrom('versions').where('versions.collection_id', '=', collection.id);
  const named = versions
    .innerJoin('documents', 'documents.key', 'document_key')
    .where('documents.id', 'in', ids);
  const gone = versions
    .select('versions.id')
    .where((eb) =>
      eb.or([eb('versions.id', 'in', named.select('versions.id')), eb('title', 'in', named.select('title'))]),
    );
  const passages = await trx.selectFrom('passages').select('id').where('version_id', 'in', gone).execute();
  await (await keywordsOf(trx, collection)).remove(passages.map(({ id }) => id));
  await trx.updateTable('versions').set({ state: 'retired' }).where('id', 'in', gone).execute();
}

async function searchIn(db: Database, embedder: Embedder, collection: CollectionRow, query: string) {
  const state = await embedder.settled();
  if (state.status !== 'ready') throw new Error('The embedding model could not be loaded.');
  const scope = { caller: adminCaller, service: collection.service, collectionId: collection.id };
  const index = (await indexesOf(db, collection.id)).find(({ made_by }) => made_by === state.model.id);
  const embedded = { ...state.model, index, vector: await embedder.embedQuery(query) };
  const request = { scope, collection: collection.name, query, embedded, tuning: defaultTuning, k: 8 };
  const { matches, weights } = await search(db, stores, request);
  const stored = await loadPassages(
    db,
    scope,
    matches.map(({ passage }) => passage.id),
  );
  const frequencies = await (await keywordsOf(db, collection)).frequencies(terms(query));
  const { passages } = await db
    .selectFrom('passages')
    .select((eb) => eb.fn.countAll<number>().as('passages'))
    .where('collection_id', '=', collection.id)
    .executeTakeFirstOrThrow();
  return {
    weights,
    absent: weights.flatMap(([keyword]) => (frequencies.has(keyword) ? [] : [keyword])),
    passages,
    matches: matches.map(({ passage: { document_id, title, text, location }, fused, signals }, at) => ({
      document_id,
      title,
      context: headingTrail(title, location).join(' > '),
      text,
      searchText: stored[at]?.searchText ?? '',
      fused,
      similarity: signals.similarity,
    })),
  };
}

/** Searches for the tuning half of each set: as it is, without its relevant documents, and in another set's collection. */
export async function* searchSets(
  db: Database,
  embedder: Embedder,
  sets: { folder: string; name: string }[],
): AsyncGenerator<Searched> {
  const collections = await Promise.all(sets.map(({ name }) => findCollection(db, adminCaller, name)));
  for (const [place, own] of collections.entries()) {
    const others = collections.filter(({ id }) => id !== own.id);
    const queries = await readLines(join(sets[place]?.folder ?? '', 'queries.jsonl'), Query);
    const tuning = queries.filter(({ question }) => halfOf(question) === 'tuning').slice(0, MOST_QUESTIONS);
    for (const [at, query] of tuning.entries()) {
      const searched = async (kind: Searched['kind'], from: Database, collection = own) => ({
        set: own.name,
        query,
        kind,
        ...(await searchIn(from, embedder, collection, query.question)),
      });
      const hasAnswer = query.answerable && query.relevant.length > 0;
      yield await searched(hasAnswer ? 'own' : 'unanswerable', db);
      if (!hasAnswer) continue;
      if (at % 3 === 0 && others.length > 0)
        yield await searched('elsewhere', db, others[at % others.length]);
      const trx = await db.startTransaction().execute();
      try {
        await leaveOut(trx, own, query.relevant);
        yield await searched('left out', trx);
      } finally {
        await trx.rollback().execute();
      }
    }
  }
}
