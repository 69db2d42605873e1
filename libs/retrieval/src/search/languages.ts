import type { CollectionRow } from '@shirabe/database';
import { languageOf } from '@shirabe/language';
import { passagesIn, type Scope } from '../documents/scope.ts';
import { modelState } from '../indexes/choice.ts';
import type { Rag } from '../rag.ts';
import { embedQuery } from './query-vector.ts';
import { similarityTo } from './search.ts';

const SAMPLED_DOCUMENTS = 100;

/** The share of the documents in scope that are in another language than the query, and that its model can't cross to. Undefined with no documents. */
export async function shareBeyondReach(
  rag: Rag,
  collection: CollectionRow,
  scope: Scope,
  query: string,
): Promise<number | undefined> {
  const openings = await passagesIn(rag.db, scope)
    .select('passages.text')
    .where('passages.position', '=', 0)
    .limit(SAMPLED_DOCUMENTS)
    .execute();
  if (openings.length === 0) return undefined;
  const state = modelState(rag, collection);
  if (state.status === 'ready' && state.model.languages.length > 1) return 0;
  const asked = languageOf(query);
  // Code and figures are in no language, and are mostly Latin letters in any.
  const prose = openings.filter(({ text }) => /\p{L}{2}/u.test(text) && !text.startsWith('```'));
  return prose.filter(({ text }) => languageOf(text) !== asked).length / Math.max(1, prose.length);
}

/** How near each text is to the query, by the collection's model. Empty unless it has one that reads several languages. */
export async function compare(
  rag: Rag,
  collection: CollectionRow,
  query: string,
  texts: string[],
): Promise<number[]> {
  const { embedded, embedder } = await embedQuery(rag, collection, query);
  if (!embedded || !embedder || embedded.languages.length < 2) return [];
  // As queries, they go ahead of any passages that are being added.
  const vectors = await Promise.all(texts.map((text) => embedder.embedQuery(text))).catch(() => []);
  return vectors.map((vector) => similarityTo(embedded, vector));
}
