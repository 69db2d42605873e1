import { randomUUID } from 'node:crypto';
import { expect } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { documentPath, serverSentEvents, type Api } from '../harness/api.ts';
import { QUESTION, RETRIES } from '../suite/corpus.ts';

/** Clients that ask, stream, search and upload without a break. None of them tries anything twice. */
export function startLoad(api: Api, { mayDegrade = false } = {}) {
  const failures = [];
  const acknowledged = [];
  const rounds = { ask: 0, stream: 0, search: 0, upload: 0 };
  let isOver = false;

  const whole = mayDegrade ? {} : { degraded: [] };
  const answered = { status: 'answered', answer: RETRIES, ...whole };
  const clients = {
    ask: async () => expect(await api.ask(QUESTION)).toMatchObject(answered),
    async stream() {
      const response = await api.fetch('POST', '/v1/ask', { question: QUESTION, stream: true });
      const events = await Array.fromAsync(serverSentEvents(response));
      expect(events.map(({ id }) => id)).toEqual(events.map((_, at) => at + 1));
      expect(events.at(-1).data).toMatchObject(answered);
      expect(events.flatMap(({ event, data }) => (event === 'text' ? data.text : []))).toEqual([RETRIES]);
    },
    search: async () =>
      expect(await api.search('aerogel barrier', { k: 1 })).toMatchObject({
        hits: [{ document_id: 'barriers' }],
        ...whole,
      }),
    async upload() {
      const collection = rounds.upload % 2 === 0 ? 'research' : 'development';
      const ids = Array.from({ length: 3 }, () => randomUUID().replaceAll('-', ''));
      const job = await api.send(
        collection,
        ids.map((id) => ({ id, text: `Gauge ${id} was read.` })),
      );
      acknowledged.push({ collection, ids, job });
    },
  };
  const running = Object.entries(clients).map(async ([name, request]) => {
    while (!isOver) {
      await request().catch((error) => failures.push(`${name}: ${error.message}`));
      rounds[name]++;
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  });

  return {
    /** Until every client has been served twice more. */
    async carryOn() {
      const before = { ...rounds };
      await eventually(() => {
        for (const name of Object.keys(rounds)) expect(rounds[name]).toBeGreaterThan(before[name] + 1);
      });
    },
    async stop() {
      isOver = true;
      await Promise.all(running);
      return failures;
    },
    /** Each acknowledged document is there once, as one passage. */
    async expectNothingLost() {
      expect(acknowledged).not.toHaveLength(0);
      for (const { collection, ids, job } of acknowledged) {
        expect(await api.finished(job)).toMatchObject({ total: 3, completed: 3, unchanged: 0, failures: [] });
        const found = await api.found(ids.join(' '), { collections: [collection], k: 20 });
        expect(found.filter((id) => ids.includes(id)).sort()).toEqual(ids.toSorted());
        expect((await api.get(documentPath(collection, ids[0]))).version).toBe(1);
      }
    },
  };
}
