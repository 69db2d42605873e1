import type { Caller } from '@shirabe/contracts';
import { documentAdmits, type Database } from '@shirabe/database';

/** Of a source with documents that a caller may not read: all but its last error, which may name one, or nothing. */
export type SourceView = 'part' | 'hidden';

/** A source is as secret as its documents, except from whoever claimed it. Those that hide nothing are left out. */
export async function sourceViews(
  db: Database,
  caller: Caller,
  collectionId: number,
  names?: readonly string[],
): Promise<Map<string, SourceView>> {
  if (caller.role === 'admin' || names?.length === 0) return new Map();
  const rows = await db
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .innerJoin('sources', (join) =>
      join
        .onRef('sources.collection_id', '=', 'versions.collection_id')
        .onRef('sources.name', '=', 'versions.source'),
    )
    .select((eb) => [
      'sources.name',
      'sources.subject',
      eb.fn.countAll<number>().as('held'),
      eb.fn.countAll<number>().filterWhere(documentAdmits(caller)).as('readable'),
    ])
    .where('versions.collection_id', '=', collectionId)
    .where('versions.state', '!=', 'retired')
    .$if(names !== undefined, (query) => query.where('sources.name', 'in', names ?? []))
    .groupBy(['sources.name', 'sources.subject'])
    .execute();
  return new Map(
    rows
      .filter(({ held, readable }) => readable < held)
      .map(({ name, subject, readable }) => [
        name,
        readable > 0 || subject === caller.subject ? 'part' : 'hidden',
      ]),
  );
}
