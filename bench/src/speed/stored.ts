import { join } from 'node:path';
import { openSqlite, type Database } from '@shirabe/database';

export interface StoredPassage {
  id: number;
  collection: string;
  document_id: string;
  position: number;
  /** As it was embedded: under its title and headings. */
  text: string;
  model: string;
  vector: Float32Array;
}

export function openDataFolder(home: string, { readonly = true } = {}): Database {
  return openSqlite(join(home, 'shirabe.db'), { readonly });
}

/** The embedded passages of a data folder that has only ever had one model: all, or one collection's. */
export async function readPassages(db: Database, collection?: string): Promise<StoredPassage[]> {
  const rows = await db
    .selectFrom('passages')
    .innerJoin('versions', 'versions.id', 'passages.version_id')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .innerJoin('collections', 'collections.id', 'passages.collection_id')
    .innerJoin('embeddings', (on) =>
      on
        .onRef('embeddings.collection_id', '=', 'passages.collection_id')
        .onRef('embeddings.text_hash', '=', 'passages.text_hash'),
    )
    .select(['passages.id', 'collections.name as collection', 'documents.id as document_id', 'position'])
    .select(['search_text as text', 'model', 'vector'])
    .where('versions.state', '=', 'current')
    .where((eb) => eb.and({ 'collections.name': collection }))
    .orderBy('passages.id')
    .execute();
  return rows.map((row) => ({ ...row, vector: new Float32Array(new Uint8Array(row.vector).buffer) }));
}
