import { messageOf, ShirabeError } from '@shirabe/contracts';
import { Migrator, type Migration } from 'kysely/migration';
import * as firstSchema from './migrations/001-first-schema.ts';
import type { Database } from './tables.ts';

/** A released migration is never edited: add the next one. */
const migrations: Record<string, Migration> = { '001-first-schema': firstSchema };

/** One transaction, so that a crash leaves the old schema and services that start together take turns. */
export async function migrate(db: Database): Promise<void> {
  await db.transaction().execute(async (trx) => {
    const migrator = new Migrator({
      db: trx,
      provider: { getMigrations: () => Promise.resolve(migrations) },
    });
    const { error } = await migrator.migrateToLatest();
    if (error === undefined) return;
    if (!messageOf(error).includes('previously executed migration')) {
      throw new Error(`The database can't be migrated: ${messageOf(error)}`, { cause: error });
    }
    const detail = 'The database was written by a newer Shirabe. Upgrade this one; nothing was changed.';
    throw new ShirabeError('invalid_settings', detail, { cause: error });
  });
}
