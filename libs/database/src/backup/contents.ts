import type { Database } from '../tables.ts';

/** SQLite's field for what kind of file this is. A live database lacks it: its newest rows are in a second file. */
export const BACKUP_MARK = 0x53485242;

export interface Contents {
  collections: number;
  documents: number;
  runs: number;
}

export async function contentsOf(db: Database): Promise<Contents> {
  const count = db.fn.countAll<number>().as('count');
  const counted = await Promise.all([
    db.selectFrom('collections').select(count).where('deleted_at', 'is', null).executeTakeFirstOrThrow(),
    db
      .selectFrom('versions')
      .select((eb) => eb.fn.count<number>('document_key').distinct().as('count'))
      .where('state', 'in', ['current', 'pending'])
      .executeTakeFirstOrThrow(),
    db.selectFrom('runs').select(count).executeTakeFirstOrThrow(),
  ]);
  return { collections: counted[0].count, documents: counted[1].count, runs: counted[2].count };
}
