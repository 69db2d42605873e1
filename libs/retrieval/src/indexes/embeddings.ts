import type { Tables } from '@shirabe/database';
import { expressionBuilder, type Expression, type SqlBool } from 'kysely';

/** Joins a row of `passages` to the stored embedding of its text under a model. */
export function embeddingOfPassage(model: string): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'embeddings' | 'passages'>();
  return eb.and([
    eb('embeddings.collection_id', '=', eb.ref('passages.collection_id')),
    eb('embeddings.text_hash', '=', eb.ref('passages.text_hash')),
    eb('embeddings.model', '=', model),
  ]);
}
