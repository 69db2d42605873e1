import { openPostgres } from './postgres.ts';
import { openSqlite } from './sqlite.ts';
import type { Database } from './tables.ts';

export interface DatabaseAddress {
  /** The SQLite file. */
  databasePath: string;
  /** A PostgreSQL database that takes its place. SHIRABE_DATABASE_URL sets it. */
  databaseUrl?: string;
}

const READING_CONNECTIONS = 5;

export function openDatabase(
  { databasePath, databaseUrl }: DatabaseAddress,
  { readonly = false, patient = false } = {},
): Database {
  if (databaseUrl === undefined) return openSqlite(databasePath, { readonly });
  return openPostgres(databaseUrl, { patient, connections: readonly ? READING_CONNECTIONS : undefined });
}
