import type { Database } from '@shirabe/database';
import { noSuchDocument } from './documents.ts';
import { passagesIn, type Scope } from './scope.ts';

/** The ids of a document's passages, in reading order. */
export async function outlineOf(db: Database, scope: Scope, id: string): Promise<number[]> {
  const rows = await passagesIn(db, scope)
    .select('passages.id')
    .where('documents.id', '=', id)
    .orderBy('passages.position')
    .execute();
  if (rows.length === 0) throw noSuchDocument(id);
  return rows.map((row) => row.id);
}
