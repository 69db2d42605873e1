import { messageOf, ShirabeError } from '@shirabe/contracts';
import { sql } from 'kysely';
import { Migrator, type Migration } from 'kysely/migration';
import * as firstSchema from './migrations/001-first-schema.ts';
import * as indexesSideBySide from './migrations/002-indexes-side-by-side.ts';
import * as syncAndRetry from './migrations/003-sync-and-retry.ts';
import * as keysAndLimits from './migrations/004-keys-and-limits.ts';
import * as threadsAndActions from './migrations/005-threads-and-actions.ts';
import * as quizResults from './migrations/006-quiz-results.ts';
import * as feedback from './migrations/007-feedback.ts';
import * as rollingUpgrades from './migrations/008-rolling-upgrades.ts';
import * as releases from './migrations/009-releases.ts';
import * as predictions from './migrations/010-predictions.ts';
import { describePostgres, isPostgres } from './postgres.ts';
import type { Database } from './tables.ts';
import { inTurn } from './transactions.ts';

/** A released migration is never edited: add the next one. */
const migrations: Record<string, Migration> = {
  '001-first-schema': firstSchema,
  '002-indexes-side-by-side': indexesSideBySide,
  '003-sync-and-retry': syncAndRetry,
  '004-keys-and-limits': keysAndLimits,
  '005-threads-and-actions': threadsAndActions,
  '006-quiz-results': quizResults,
  '007-feedback': feedback,
  '008-rolling-upgrades': rollingUpgrades,
  '009-releases': releases,
  '010-predictions': predictions,
};

function tooNew(cause?: unknown): ShirabeError {
  const detail = 'The database was written by a newer Shirabe. Upgrade this one; nothing was changed.';
  return new ShirabeError('invalid_settings', detail, { cause });
}

/** The last migration that has run on a database. */
export async function schemaVersion(db: Database): Promise<string | undefined> {
  if (!(await db.introspection.getTables()).some(({ name }) => name === 'rag_services')) return undefined;
  const { rows } = await sql<{ name: string }>`select max(name) as name from kysely_migration`.execute(db);
  return rows[0]?.name;
}

/** One transaction, so that a crash leaves the old schema and services that start together take turns. */
export async function migrateTo(db: Database, upTo?: string): Promise<void> {
  if (isPostgres(db)) await describePostgres(db);
  if (upTo !== undefined && !Object.hasOwn(migrations, upTo)) throw tooNew();
  await inTurn(db, 'migrations', async (trx) => {
    const migrator = new Migrator({
      db: trx,
      provider: { getMigrations: () => Promise.resolve(migrations) },
    });
    const { error } = await (upTo === undefined ? migrator.migrateToLatest() : migrator.migrateTo(upTo));
    if (error === undefined) return;
    if (error instanceof ShirabeError) throw error;
    if (!messageOf(error).includes('previously executed migration')) {
      throw new Error(`The database can't be migrated: ${messageOf(error)}`, { cause: error });
    }
    throw tooNew(error);
  });
}

/** Brings a database up to this release's schema. */
export function migrate(db: Database): Promise<void> {
  return migrateTo(db);
}
