import { messageOf, ShirabeError } from '@shirabe/contracts';
import { Migrator, type Migration } from 'kysely/migration';
import * as firstSchema from './migrations/001-first-schema.ts';
import * as indexesSideBySide from './migrations/002-indexes-side-by-side.ts';
import { describePostgres, isPostgres } from './postgres.ts';
import type { Database } from './tables.ts';
import { inTurn } from './transactions.ts';

/** A released migration is never edited: add the next one. */
const migrations: Record<string, Migration> = {
  '001-first-schema': firstSchema,
  '002-indexes-side-by-side': indexesSideBySide,
};

/** One transaction, so that a crash leaves the old schema and services that start together take turns. */
export async function migrate(db: Database): Promise<void> {
  if (isPostgres(db)) await describePostgres(db);
  await inTurn(db, 'migrations', async (trx) => {
    const migrator = new Migrator({
      db: trx,
      provider: { getMigrations: () => Promise.resolve(migrations) },
    });
    const { error } = await migrator.migrateToLatest();
    if (error === undefined) return;
    if (error instanceof ShirabeError) throw error;
    if (!messageOf(error).includes('previously executed migration')) {
      throw new Error(`The database can't be migrated: ${messageOf(error)}`, { cause: error });
    }
    const detail = 'The database was written by a newer Shirabe. Upgrade this one; nothing was changed.';
    throw new ShirabeError('invalid_settings', detail, { cause: error });
  });
}
