import { readdirSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { describeWith, eventually, postgresServer, startPostgres } from '@shirabe/testing';
import { sql } from 'kysely';
import { ragServices } from './catalogue.ts';
import { enqueueJob } from './jobs/jobs.ts';
import { claimJobs } from './jobs/leases.ts';
import { migrate } from './migrate.ts';
import { openPostgres } from './postgres.ts';
import { inTurn } from './transactions.ts';

describeWith(postgresServer, 'replicas on one PostgreSQL', () => {
  let server;
  let replicas;
  const add = (db, name) => db.insertInto('rag_services').values({ name }).execute();

  beforeAll(async () => {
    server = await startPostgres();
  });
  beforeEach(async () => {
    const url = await server.createDatabase();
    replicas = Array.from({ length: 6 }, () => openPostgres(url));
    await Promise.all(replicas.map(migrate));
  });
  afterEach(() => Promise.all(replicas.map((db) => db.destroy())));
  afterAll(() => server.stop());

  test('may all migrate an empty database at once', async () => {
    const { rows } = await sql`select name from kysely_migration order by name`.execute(replicas[0]);
    const files = readdirSync(new URL('migrations', import.meta.url));
    expect(rows.map(({ name }) => `${name}.ts`)).toEqual(files.sort());
  });

  test('never claim the same job', async () => {
    const queue = { owner: 'test', kind: 'work' };
    for (let n = 0; n < 30; n++) await enqueueJob(replicas[0], { ...queue, id: String(n) });
    const claims = await Promise.all(
      replicas.map((db) => claimJobs(db, { ...queue, count: 5, leaseMs: 60_000 })),
    );
    expect(claims.map(({ length }) => length)).toEqual([5, 5, 5, 5, 5, 5]);
    expect(new Set(claims.flat().map(({ id }) => id)).size).toBe(30);
  });

  test('each see the writes of the turn before', async () => {
    const next = (db) =>
      inTurn(db, 'counting', async (trx) => add(trx, String((await ragServices(trx)).length)));
    await Promise.all(replicas.map(next));
    expect(await ragServices(replicas[0])).toEqual(['0', '1', '2', '3', '4', '5']);
  });

  test('sort text as SQLite does, and take a NUL or an empty list', async () => {
    const [db] = replicas;
    for (const name of ['b', 'B', 'a\0', '_', 'あ']) await add(db, name);
    expect(await ragServices(db)).toEqual(['B', '_', 'a\uFFFD', 'b', 'あ']);
    const names = db.selectFrom('rag_services').select('name');
    expect(await names.where('name', 'in', []).execute()).toEqual([]);
    expect(await names.where('name', 'not in', []).execute()).toHaveLength(5);
  });

  test('say that it is down, even in a transaction, and carry on when it is back', async () => {
    const [db] = replicas;
    const outage = { code: 'unavailable', message: expect.stringContaining('PostgreSQL') };
    const interrupted = inTurn(db, 'interrupted', async (trx) => {
      await add(trx, 'lost');
      await server.pause();
      await add(trx, 'late');
    });
    await expect(interrupted).rejects.toMatchObject(outage);
    await expect(ragServices(db)).rejects.toMatchObject(outage);
    await server.resume();
    await eventually(async () => expect(await ragServices(db)).toEqual([]));
  });

  test('name a wrong password as the cause, without showing it', async () => {
    const db = openPostgres(Object.assign(new URL(server.url), { password: 'mistyped' }).href);
    const { message } = await migrate(db).catch((error) => error);
    expect(message).toContain('password authentication failed');
    expect(message).not.toContain('mistyped');
    await db.destroy();
  });
});
