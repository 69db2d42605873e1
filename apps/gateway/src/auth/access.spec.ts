import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { ConfigFile } from '@shirabe/contracts';
import { migrate, openDatabase, Tally, tokensToday } from '@shirabe/database';
import { inProcessTransport } from '@shirabe/messaging';
import { createLog } from '@shirabe/telemetry';
import { eventually, onEachDatabase } from '@shirabe/testing';
import { pruneAudit } from '../audit/retention.ts';
import { startGateway } from '../gateway.ts';

// Two real gateways on one database, with no service behind them.

const log = createLog('silent');
const ORIGIN = 'https://chat.example.com';
const quotas = { subjects: { hasty: { requests_per_minute: 6 }, busy: { requests_per_minute: 100 } } };
let db;
let gateways;

async function send(at, bearer, route, body?, headers = {}) {
  const [method, path] = route.split(' ');
  const response = await fetch(gateways[at].url + path, {
    method,
    body: JSON.stringify(body),
    headers: { authorization: `Bearer ${bearer}`, 'content-type': 'application/json', ...headers },
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, ...(text && { body: JSON.parse(text) }) };
}
const asAdmin = (route, body?) => send(0, 'admin-key', route, body);
const newKey = async (more = {}) =>
  (await asAdmin('POST /v1/keys', { name: 'a', role: 'reader', ...more })).body;
const audited = async (query) => (await asAdmin(`GET /v1/audit?limit=200&${query}`)).body.items;

/** The clock stands still, a little way into a minute to come. */
let minutes = 0;
function nextMinute() {
  const now = (Math.ceil(jest.getRealSystemTime() / 60_000) + ++minutes) * 60_000 + 15_000;
  const timers = ['Timeout', 'Interval', 'Immediate'].flatMap((name) => [`set${name}`, `clear${name}`]);
  jest.useFakeTimers({ now, doNotFake: [...timers, 'nextTick', 'queueMicrotask', 'performance', 'hrtime'] });
}

onEachDatabase('two gateways', (newDatabase) => {
  beforeAll(async () => {
    db = openDatabase(await newDatabase());
    await migrate(db);
    const options = { db, log, probes: {}, adminKey: 'admin-key', version: '0', host: '127.0.0.1', port: 0 };
    gateways = await Promise.all(
      [{}, { origins: [ORIGIN] }].map((cors) =>
        startGateway({
          ...options,
          transport: inProcessTransport(),
          settings: ConfigFile.parse({ quotas, cors }),
        }),
      ),
    );
  });
  afterEach(() => void jest.useRealTimers());
  afterAll(async () => {
    await Promise.all(gateways.map((gateway) => gateway.close()));
    await db.destroy();
  });

  describe('keys', () => {
    test('a key is shown once and kept nowhere, and its revocation holds on the other gateway at once', async () => {
      const { id, key } = await newKey({ groups: ['lab'] });
      expect((await send(1, key, 'GET /v1/me')).body).toMatchObject({
        subject: `key:${id}`,
        groups: ['lab'],
      });
      expect((await asAdmin(`DELETE /v1/keys/${key}`)).status).toBe(404);
      const kept = [await db.selectFrom('api_keys').selectAll().execute(), await audited('')];
      expect(JSON.stringify([kept, (await asAdmin('GET /v1/keys')).body])).not.toContain(key);
      expect((await asAdmin(`DELETE /v1/keys/${id}`)).status).toBe(204);
      for (const route of ['GET /v1/me', 'POST /mcp', 'GET /%761/me'])
        expect((await send(1, key, route)).status).toBe(401);
    });

    test('a key stops working when it expires', async () => {
      const { key } = await newKey({ expires_at: new Date(Date.now() + 60_000).toISOString() });
      expect((await send(1, key, 'GET /v1/me')).status).toBe(200);
      nextMinute();
      expect((await send(1, key, 'GET /v1/me')).body).toMatchObject({
        status: 401,
        detail: expect.stringMatching(/expired/),
      });
    });

    test.each([
      { subject: 'admin' },
      { subject: 'system' },
      { expires_at: '2020-01-01' },
      { role: 'admin', forwards_users: true },
    ])('a key with %j is refused', async (fields) =>
      expect(await newKey(fields)).toMatchObject({ status: 400 }),
    );

    test('only a key made for it passes on users, and never with more than it has', async () => {
      const fields = { subject: 'front', groups: ['lab', '人事', 'sales'] };
      const [plain, front] = [await newKey(fields), await newKey({ ...fields, forwards_users: true })];
      const me = async ({ key }, headers) => (await send(0, key, 'GET /v1/me', undefined, headers)).body;
      const groups = { 'x-shirabe-groups': `board, lab,${encodeURIComponent('人事')},%` };
      const user = { 'x-openwebui-user-id': 'u1', 'x-openwebui-user-role': 'admin' };
      expect(await me(front, { ...user, ...groups })).toMatchObject({
        subject: 'via:front#u1',
        role: 'reader',
        groups: ['lab', '人事'],
      });
      expect(await me(front, { 'x-shirabe-user': 'admin' })).toMatchObject({
        subject: 'via:front#admin',
        groups: [],
      });
      expect(await me(front, groups)).toMatchObject({ subject: 'front', groups: [] });
      expect(await me(front, { 'x-shirabe-user': '{{USER_ID}}' })).toMatchObject({ status: 400 });
      expect(await me(plain, { ...user, ...groups })).toMatchObject(fields);
    });
  });

  describe('quotas', () => {
    async function admitted(keys, requests) {
      const statuses = [];
      for (let n = 0; n < requests; n++)
        statuses.push((await send(n % 2, keys[n % keys.length].key, 'GET /v1/me')).status);
      return statuses.filter((status) => status === 200).length;
    }

    test("a subject's rate holds over its keys and both gateways, spares others, and starts again each minute", async () => {
      const keys = [await newKey({ subject: 'hasty' }), await newKey({ subject: 'hasty' }), await newKey()];
      nextMinute();
      expect(await admitted(keys.slice(0, 2), 10)).toBe(6);
      const { body, headers } = await send(1, keys[0].key, 'GET /v1/me');
      expect([body.status, body.code, headers.get('retry-after')]).toEqual([429, 'rate_limited', '45']);
      expect(await admitted(keys.slice(2), 10)).toBe(10);
      nextMinute();
      expect(await admitted(keys.slice(0, 2), 10)).toBe(6);
    });

    test('a large rate is overshot by no more than a twentieth for each gateway', async () => {
      const keys = [await newKey({ subject: 'busy' })];
      nextMinute();
      const count = await admitted(keys, 120);
      expect(count).toBeGreaterThanOrEqual(100);
      expect(count).toBeLessThanOrEqual(110);
    });

    test("replicas' tokens add up, are written when they stop, and last until the day's end", async () => {
      nextMinute();
      const tallies = [new Tally(db, 'tokens', log), new Tally(db, 'tokens', log)];
      await Promise.all(
        tallies.flatMap((tally) => [3, 4].map((tokens) => tally.add('thrifty', tokens, 1000))),
      );
      await Promise.all(tallies.map((tally) => tally.close()));
      expect(await tokensToday(db, 'thrifty')).toBe(14);
      jest.setSystemTime(Date.now() + 86_400_000);
      expect(await tokensToday(db, 'thrifty')).toBe(0);
    });
  });

  describe('the audit log', () => {
    test('names who changed what and who was refused, leaves out reads, and is for admins', async () => {
      const boss = await newKey({ role: 'admin', subject: 'boss' });
      const made = (await send(1, boss.key, 'POST /v1/keys', { name: 'b', role: 'writer', subject: 'b' }))
        .body;
      await send(0, boss.key, 'GET /v1/keys');
      expect(await audited('subject=boss')).toMatchObject([
        {
          kind: 'change',
          key_id: boss.id,
          action: 'POST /v1/keys',
          details: { id: made.id, role: 'writer' },
        },
      ]);
      await send(1, made.key, 'GET /v1/audit');
      await eventually(async () =>
        expect(await audited('subject=b')).toMatchObject([
          { kind: 'refusal', action: 'GET /v1/audit', code: 'forbidden' },
        ]),
      );
    });

    test('a flood of refusals is counted in a few entries, and pushes out no other kind', async () => {
      const { key } = await newKey({ subject: 'nosy' });
      nextMinute();
      const since = `since=${new Date().toISOString()}`;
      for (let n = 0; n < 40; n++)
        await Promise.all([send(0, `bad-${n}`, `GET /v1/jobs/${n}`), send(0, key, `GET /v1/jobs/${n}`)]);
      const { null: unknown, nosy } = Object.groupBy(await audited(since), ({ subject }) => subject);
      expect(unknown).toMatchObject([{ action: 'GET /v1/jobs/:id', count: 40 }]);
      expect(nosy.map(({ count }) => count).sort()).toEqual([...Array(20).fill(1), 20]);

      const changes = await audited('kind=change');
      await pruneAudit(db, 1, 1);
      expect((await audited('kind=refusal')).map(({ subject }) => subject).sort()).toEqual(['nosy', null]);
      expect(await audited('kind=change')).toEqual(changes);
      jest.setSystemTime(Date.now() + 2 * 86_400_000);
      await pruneAudit(db, 1);
      expect(await audited('')).toEqual([]);
    });
  });

  test('browsers get security headers on refusals too, and CORS only for an origin that is named', async () => {
    const { headers } = await send(0, 'wrong', 'GET /v1/me');
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
    const allowed = async (at, origin, route) => {
      const asking = { origin, 'access-control-request-method': 'POST' };
      const reply = await send(at, 'wrong', route, undefined, asking);
      return [reply.status, reply.headers.get('access-control-allow-origin')];
    };
    expect(await allowed(0, ORIGIN, 'OPTIONS /v1/ask')).toEqual([401, null]);
    expect(await allowed(1, 'https://other.example.com', 'OPTIONS /v1/ask')).toEqual([204, null]);
    expect(await allowed(1, ORIGIN, 'OPTIONS /mcp')).toEqual([204, ORIGIN]);
    expect(await allowed(1, ORIGIN, 'GET /v1/me')).toEqual([401, ORIGIN]);
  });
});
