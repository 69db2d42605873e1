import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { inspect, promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import {
  chromaProgram,
  describeWith,
  makeCertificates,
  qdrantProgram,
  scratchFolder,
  startChroma,
  startFrontDoor,
  startQdrant,
} from '@shirabe/testing';
import { chromaServer } from './chroma.ts';
import { qdrantServer } from './qdrant.ts';

const KEY = 's3cret-key';
const vector = Float32Array.of(0.6, 0.8);
const folder = scratchFolder();

async function expectFailure(attempt, reason) {
  const error = await attempt.catch((error) => error);
  expect(error).toMatchObject({ code: 'unavailable', message: expect.stringMatching(reason) });
  expect(inspect(error, { depth: 9 })).not.toContain('s3cret');
}

function faults(name, start, connect) {
  const settings = `SHIRABE_${name.toUpperCase()}`;
  let running;
  let server;
  beforeAll(async () => {
    running = await start({ key: KEY });
    server = connect({ url: running.url, key: KEY });
  });
  afterAll(() => running.stop());

  test('says what it is, given its key', async () => {
    expect(await server.describe()).toMatch(new RegExp(`^${name} .*\\d+\\.\\d+`));
  });

  test('a wrong key is named as the cause, and never shown', async () => {
    const reason = `^${name} refused the key.*${settings}_KEY`;
    for (const key of [undefined, 's3cret-not']) {
      const refused = connect({ url: running.url, key });
      await expectFailure(refused.describe(), reason);
      await expectFailure(refused.open('shirabe-any').count(), reason);
    }
    await expectFailure(connect({ url: running.url, key: 's3cret\nkey' }).describe(), `${settings}_KEY`);
  });

  test('is found under a path, and a wrong path is not taken for an empty store', async () => {
    const door = await startFrontDoor(running.url, { prefix: '/vectors' });
    const store = connect({ url: `${door.url}/`, key: KEY }).open('shirabe-prefixed');
    await store.create(2);
    expect(await store.count()).toBe(0);
    const astray = connect({ url: new URL('/elsewhere', door.url).href, key: KEY }).open('shirabe-prefixed');
    await expectFailure(astray.count(), `HTTP 404.*${settings}_URL`);
    await door.stop();
  });

  test('a written point outlives a crash, and an emptied volume is noticed', async () => {
    const store = server.open('shirabe-kept');
    await store.create(2);
    await store.upsert([{ passageId: 7, vector }]);
    await running.pause();
    for (const attempt of [
      () => store.nearest(vector, 1),
      () => store.count(),
      () => store.remove([7]),
      () => store.drop(),
    ])
      await expectFailure(attempt(), `^${name} is down.*${settings}_URL`);
    await running.resume();
    expect(await store.nearest(vector, 1)).toMatchObject([{ passage_id: 7 }]);

    await running.resume({ wipe: true });
    expect(await store.count()).toBeUndefined();
    await expectFailure(store.nearest(vector, 1), `^${name} has lost the index.*shirabe reindex`);
  });

  test('over TLS, a private CA is trusted only through NODE_EXTRA_CA_CERTS', async () => {
    const tls = makeCertificates(folder);
    const { url, stop } = await start({ key: KEY, tls });
    await expectFailure(connect({ url, key: KEY }).describe(), 'not trusted.*NODE_EXTRA_CA_CERTS');

    // Node reads that variable only as it starts.
    const script = `
      import { ${connect.name} as connect } from '${new URL(`${name.toLowerCase()}.ts`, import.meta.url)}';
      const store = connect(${JSON.stringify({ url, key: KEY })}).open('shirabe-private');
      await store.create(2);
      process.stdout.write('holds ' + await store.count());`;
    const env = { NODE_EXTRA_CA_CERTS: tls.caFile };
    const output = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      env,
    });
    expect(output).toEqual({ stdout: 'holds 0', stderr: '' });
    await stop();
  });

  return () => running.url;
}

describeWith(qdrantProgram, 'Qdrant', () => void faults('Qdrant', startQdrant, qdrantServer));

describeWith(chromaProgram, 'Chroma', () => {
  const urlOf = faults('Chroma', startChroma, chromaServer);

  test('a database that it does not have is named', async () => {
    await expectFailure(chromaServer({ url: urlOf(), key: KEY, database: 'absent' }).describe(), 'absent');
  });
});

test('a search of a server that never answers gives up', async () => {
  const silent = createServer().listen(0, '127.0.0.1').unref();
  await once(silent, 'listening');
  const search = (connect) =>
    connect({ url: `http://127.0.0.1:${silent.address().port}` })
      .open('shirabe-any')
      .nearest(vector, 1);
  await Promise.all([
    expectFailure(search(qdrantServer), '^Qdrant timed out'),
    expectFailure(search(chromaServer), '^Chroma timed out'),
  ]);
  silent.close().closeAllConnections();
});
