import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, test } from '@jest/globals';
import { describeWith, eventually, qdrantProgram, startQdrant } from '@shirabe/testing';
import { failingFast } from './failing-fast.ts';
import { qdrantServer } from './qdrant.ts';

describeWith(qdrantProgram, 'a vector server that stops replying', () => {
  test('is waited for once, and used again when it is back', async () => {
    const qdrant = await startQdrant({ own: true });
    let isFrozen = false;
    let searches = 0;
    const proxy = createServer((incoming, reply) => {
      if (incoming.url.includes('/query')) searches++;
      if (isFrozen) return;
      const { method, headers } = incoming;
      incoming.pipe(
        request(qdrant.url + incoming.url, { method, headers }, (answer) =>
          answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const store = failingFast(qdrantServer({ url: `http://127.0.0.1:${proxy.address().port}` })).open(
      'frozen',
    );
    const vector = Float32Array.of(1, 0);
    await store.create(2);
    await store.upsert([{ passageId: 1, vector }]);

    isFrozen = true;
    for (let n = 0; n < 3; n++)
      await expect(store.nearest(vector, 1)).rejects.toMatchObject({ code: 'unavailable' });
    expect(searches).toBe(1);

    isFrozen = false;
    expect(await eventually(() => store.nearest(vector, 1))).toMatchObject([{ passage_id: 1 }]);
    proxy.close().closeAllConnections();
    await qdrant.stop();
  });
});
