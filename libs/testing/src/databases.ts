import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type * as jest from '@jest/globals';
import { postgresServer, startPostgres, type RunningPostgres } from './postgres.ts';
import { describeWith } from './programs.ts';
import { scratchFolder } from './scratch-folder.ts';

declare const describe: typeof jest.describe;
declare const beforeAll: typeof jest.beforeAll;
declare const afterAll: typeof jest.afterAll;

/** Gives the address of a new, empty database. */
export type NewDatabase = () => Promise<{ databasePath: string; databaseUrl?: string }>;

/** Runs a suite on SQLite, and again on a real PostgreSQL. */
export function onEachDatabase(name: string, suite: (newDatabase: NewDatabase) => void): void {
  describe(`${name} on SQLite`, () => {
    const folder = scratchFolder();
    suite(() => Promise.resolve({ databasePath: join(folder, `${randomUUID()}.db`) }));
  });
  describeWith(postgresServer, `${name} on PostgreSQL`, () => {
    let server: RunningPostgres;
    beforeAll(async () => {
      server = await startPostgres();
    });
    suite(async () => ({ databasePath: '', databaseUrl: await server.createDatabase() }));
    afterAll(() => server.stop());
  });
}
