import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { StatisticsQuery } from '@shirabe/contracts';
import { migrate, openDatabase } from '@shirabe/database';
import { onEachDatabase } from '@shirabe/testing';
import { runStatistics } from './statistics.ts';

onEachDatabase('statistics', (newDatabase) => {
  let db;
  beforeAll(async () => {
    db = openDatabase(await newDatabase());
    await migrate(db);
  });
  afterAll(() => db.destroy());

  /** Each run is its start, its status and how long it took. */
  async function add(agent: string, runs: [string, string, number][]) {
    const [thread_id, subject] = [randomUUID(), 'someone'];
    await db
      .insertInto('threads')
      .values({ id: thread_id, subject, created_at: '', updated_at: '' })
      .execute();
    const rows = runs.map(([start, status, ms], turn) => ({
      ...{
        id: randomUUID(),
        thread_id,
        subject,
        turn,
        agent,
        status,
        trace_id: '',
        brief: '{}',
        outcome: '{}',
      },
      created_at: new Date(start).toISOString(),
      ended_at: new Date(Date.parse(start) + ms).toISOString(),
    }));
    await db.insertInto('runs').values(rows).execute();
  }
  const read = (query) => runStatistics(db, StatisticsQuery.parse(query), new AbortController().signal);

  test("days end at the caller's midnight, and failures count but are not timed", async () => {
    await add('answer', [
      ['2026-02-28T23:59:59+09:00', 'answered', 9000],
      ['2026-03-01T00:00:00+09:00', 'answered', 100],
      ['2026-03-01T12:00:00+09:00', 'abstained', 300],
      ['2026-03-01T13:00:00+09:00', 'answered', 200],
      ['2026-03-01T23:59:59+09:00', 'failed', 60_000],
      ['2026-03-03T08:00:00+09:00', 'answered', 0],
    ]);
    await add('report', [['2026-03-01T12:00:00+09:00', 'completed', 5000]]);
    expect(await read({ periods: 3, until: '2026-03-04T00:00:00+09:00' })).toMatchObject({
      periods: [
        {
          start: '2026-02-28T15:00:00.000Z',
          outcomes: { answered: 2, abstained: 1, failed: 1, completed: 0 },
          latency_ms: { p50: 200, p95: 300 },
        },
        { outcomes: { answered: 0 }, latency_ms: null },
        { outcomes: { answered: 1 }, latency_ms: null },
      ],
      total: { outcomes: { answered: 3 }, latency_ms: { p50: 200, p95: 300 } },
    });
  });

  test('a busy hour is sampled, and still weighs in the total by all of its runs', async () => {
    await add('busy', Array(2000).fill(['2026-03-01T00:30:00Z', 'completed', 10]));
    await add('busy', Array(80).fill(['2026-03-01T01:30:00Z', 'completed', 900]));
    const { total } = await read({ agent: 'busy', step: 'hour', periods: 2, until: '2026-03-01T02:00:00Z' });
    expect(total).toMatchObject({ outcomes: { completed: 2080 }, latency_ms: { p50: 10, p95: 10 } });
  });
});
