import type { Location, Passage } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { passagesIn, type Scope } from '../documents/scope.ts';
import { embeddingOfPassage } from '../indexes/embeddings.ts';

export interface StoredPassage {
  passage: Passage;
  searchText: string;
  /** Under the model that was asked for. */
  vector: Uint8Array | null;
}

/** The passages that are in scope, in the order given. Whatever an index said, nothing leaves the service but through here. */
export async function loadPassages(
  db: Database,
  scope: Scope,
  ids: number[],
  model = '',
): Promise<StoredPassage[]> {
  const rows = await passagesIn(db, { ...scope, collectionId: undefined })
    .leftJoin('embeddings', (join) => join.on(embeddingOfPassage(model)))
    .select([
      'passages.id',
      'passages.text',
      'passages.location',
      'passages.search_text',
      'embeddings.vector',
    ])
    .select([
      'collections.name as collection',
      'documents.id as document_id',
      'documents.key as document_key',
    ])
    .select(['documents.version', 'versions.url'])
    .select((eb) => [
      eb.fn.coalesce('versions.title', 'documents.id').as('title'),
      eb.fn.coalesce('versions.modified_at', 'versions.created_at').as('modified_at'),
    ])
    .where('passages.id', 'in', ids)
    .execute();
  return rows
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ location, search_text, vector, ...row }) => ({
      passage: { ...row, location: JSON.parse(location) as Location },
      searchText: search_text,
      vector,
    }));
}
