import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { adminCaller } from '@shirabe/contracts';
import { migrate, openDatabase } from '@shirabe/database';
import { onEachDatabase } from '@shirabe/testing';
import { createKey, findKey } from '../keys/keys.ts';
import { createLink, pruneLinks, redeemLink } from './links.ts';

onEachDatabase('sign-in links', (newDatabase) => {
  let db;
  const newCode = async () => (await createLink(db, adminCaller)).path.split('/').at(-1);
  beforeAll(async () => {
    db = openDatabase(await newDatabase());
    await migrate(db);
  });
  afterAll(() => db.destroy());

  test('of those who open a link at once, one gets a key', async () => {
    const code = await newCode();
    const tries = await Promise.allSettled([1, 2, 3, 4].map(() => redeemLink(db, code)));
    const tokens = tries.flatMap(({ value }) => value?.token ?? []);
    expect(tokens).toHaveLength(1);
    expect(await findKey(db, tokens[0])).toMatchObject({ subject: 'admin', role: 'admin' });
  });

  test("an expired link is refused, and pruned with the console's expired keys but no others", async () => {
    const code = await newCode();
    const { id } = await createKey(db, adminCaller, { name: 'own', role: 'reader', groups: [] });
    await db.updateTable('api_keys').set({ expires_at: '2020-01-01T00:00:00.000Z' }).execute();
    await expect(redeemLink(db, code)).rejects.toMatchObject({ code: 'unauthorized' });

    const fresh = await newCode();
    await pruneLinks(db);
    const { key_id } = await redeemLink(db, fresh);
    const left = await db.selectFrom('api_keys').select('id').execute();
    expect(new Set(left.map((row) => row.id))).toEqual(new Set([id, key_id]));
  });
});
