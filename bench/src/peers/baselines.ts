import { inSnapshot, type Database } from '@shirabe/database';
import { terms, TOKENIZER } from '@shirabe/language';
import { sql } from 'kysely';
import { readPassages, type StoredPassage } from '../speed/stored.ts';

/** Plain BM25 over the same passages and terms: FTS5's own ranking, with every term of the question. */
export function byKeywords(db: Database, collection: string, question: string, k: number): Promise<string[]> {
  return inSnapshot(db, async (snapshot) => {
    const { id } = await snapshot
      .selectFrom('indexes')
      .innerJoin('collections', 'collections.id', 'indexes.collection_id')
      .select('indexes.id')
      .where('collections.name', '=', collection)
      .where('made_by', '=', TOKENIZER)
      .executeTakeFirstOrThrow();
    const table = sql.table(`terms_${id}`);
    const anyTerm = ['', ...new Set(terms(question))]
      .map((term) => `"${term.replaceAll('"', '""')}"`)
      .join(' OR ');
    const { rows } = await sql<{ id: string }>`
      select documents.id from (select rowid, rank from ${table} where ${table} match ${anyTerm} order by rank limit ${k}) as best
      join passages on passages.id = best.rowid join versions on versions.id = version_id
      join documents on documents.key = document_key order by best.rank`.execute(snapshot);
    return rows.map((row) => row.id);
  });
}

export type Nearest = (query: Float32Array, k: number) => StoredPassage[];

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

/** Exact search of a collection's stored vectors, with no index. */
export async function exactVectors(db: Database, collection: string): Promise<Nearest> {
  const passages = await readPassages(db, collection);
  return (query, k) =>
    passages
      .map((passage) => ({ passage, score: dot(query, passage.vector) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, k)
      .map(({ passage }) => passage);
}
