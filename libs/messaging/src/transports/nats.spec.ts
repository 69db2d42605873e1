import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { nkeys } from '@nats-io/transport-node';
import { Logger } from '@nestjs/common';
import {
  describeWith,
  eventually,
  makeCertificates,
  natsServer,
  scratchFolder,
  startNats,
} from '@shirabe/testing';
import { firstValueFrom } from 'rxjs';
import { natsTransport } from './nats.ts';

Logger.overrideLogger(false);

const SECRET = 's3cret:@/,word';
const folder = scratchFolder();
const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function start(options = {}) {
  const nats = await startNats(options);
  cleanUps.push(nats.stop);
  return nats;
}

async function openEcho(url, security = {}) {
  const transport = await natsTransport(url, security);
  const server = transport.createServer();
  cleanUps.push(() => Promise.all([server.close(), transport.close()]));
  server.addHandler('echo', async (text) => text);
  await new Promise((resolve) => server.listen(resolve));
  await server.natsClient.flush();
  return { transport, server, echo: (text) => firstValueFrom(transport.send('echo', text)) };
}

async function expectToWork(url, security = {}) {
  expect(await (await openEcho(url, security)).echo('hello')).toBe('hello');
}

async function expectRefusal(url, security, reason) {
  const error = await natsTransport(url, security).then(
    (transport) => transport.close(),
    (error) => error,
  );
  expect(error?.message).toMatch(reason);
  expect(inspect(error, { depth: 9 })).not.toContain('s3cret');
}

const withLogin = (url, ...login) => url.replace('://', `://${login.map(encodeURIComponent).join(':')}@`);

function signedToken(issuer, subject, nats) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
  const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
  const body = `${encode({ typ: 'JWT', alg: 'ed25519-nkey' })}.${encode(claims)}`;
  return `${body}.${Buffer.from(issuer.sign(new TextEncoder().encode(body))).toString('base64url')}`;
}

describeWith(natsServer, 'NATS', () => {
  let tls;
  beforeAll(() => void (tls = makeCertificates(folder)));

  test('takes a user and password from the settings or the URL, and refuses a wrong one', async () => {
    const { url } = await start({ user: 'shirabe', password: SECRET });
    await expectToWork(url, { user: 'shirabe', password: SECRET });
    await expectToWork(withLogin(url, 'shirabe', SECRET));
    await expectToWork(withLogin(url, 'shirabe', 'stale'), { user: 'shirabe', password: SECRET });
    await expectRefusal(url, { user: 'shirabe', password: 's3cret-not' }, /refused the login.*_PASSWORD/);
    await expectRefusal(withLogin(url, 'shirabe', 's3cret-not'), {}, /refused the login/);
    await expectRefusal(url, {}, /refused the login/);
  });

  test('takes a token from the settings or the URL, and refuses a wrong one', async () => {
    const { url } = await start({ token: SECRET });
    await expectToWork(url, { token: SECRET });
    await expectToWork(withLogin(url, SECRET));
    await expectRefusal(url, { token: 's3cret-not' }, /refused the login.*SHIRABE_NATS_TOKEN/);
  });

  test('takes a credentials file', async () => {
    const [operator, account, user] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createUser()];
    const unlimited = { subs: -1, data: -1, payload: -1 };
    const limits = { ...unlimited, conn: -1, wildcards: true };
    const { url } = await start({
      config: {
        operator: signedToken(operator, operator, { type: 'operator' }),
        resolver: 'MEMORY',
        resolver_preload: {
          [account.getPublicKey()]: signedToken(operator, account, { type: 'account', limits }),
        },
      },
    });
    const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n\n`;
    const credsFile = join(folder, 'user.creds');
    writeFileSync(
      credsFile,
      block('NATS USER JWT', signedToken(account, user, { type: 'user', ...unlimited })) +
        block('USER NKEY SEED', Buffer.from(user.getSeed()).toString()),
    );
    await expectToWork(url, { credsFile });
    await expectRefusal(url, { credsFile: tls.caFile }, /SHIRABE_NATS_CREDS is not a NATS credentials file/);
  });

  test('over TLS, is used only if its certificate is trusted', async () => {
    const { url } = await start({ tls, token: SECRET });
    await expectToWork(url, { caFile: tls.caFile, token: SECRET });
    await expectRefusal(url, { token: SECRET }, /not trusted.*SHIRABE_NATS_CA/);
  });

  test('is shown a client certificate', async () => {
    const { url } = await start({ tls, verifyClients: true });
    await expectToWork(url, tls);
    await expectRefusal(url, { caFile: tls.caFile }, /SHIRABE_NATS_CERT/);
  });

  test('is never spoken to in the clear when the URL says tls://', async () => {
    const { url } = await start();
    await expectRefusal(url.replace('nats:', 'tls:'), {}, /offers no TLS/);
  });

  test('is found through any of several addresses, and named as the cause when it is down', async () => {
    const [up, down] = [await start(), await start()];
    await down.pause();
    await expectToWork(`${down.url}, ${up.url.replace('nats://', '')}`);
    await expectRefusal(withLogin(down.url, SECRET), {}, /can't be reached.*SHIRABE_NATS_URL/);
  });

  test.each([
    [{ password: SECRET }, /needs SHIRABE_NATS_USER/],
    [{ keyFile: 'key.pem' }, /together/],
    [{ credsFile: SECRET }, /SHIRABE_NATS_CREDS must be the path/],
  ])('settings such as %j are refused with their remedy', async (security, reason) => {
    await expectRefusal((await start()).url, security, reason);
  });

  test('a password that breaks the URL is not shown', async () => {
    await expectRefusal(
      withLogin((await start()).url, 'shirabe', 'X').replace('X', 's3cret%'),
      {},
      /percent-encoded/,
    );
  });

  describe('while it restarts', () => {
    async function interrupt(login = {}) {
      const nats = await start(login);
      const opened = await openEcho(nats.url, login);
      await nats.pause();
      await eventually(() => expect(opened.transport.isConnected()).toBe(false));
      return { nats, ...opened };
    }

    test('a message fails rather than waits, and afterwards all goes on', async () => {
      const { nats, transport, echo } = await interrupt();
      await expect(echo('lost')).rejects.toThrow('NATS is not connected');
      await nats.resume();
      expect(await eventually(() => echo('back'))).toBe('back');
      expect(transport.isConnected()).toBe(true);
    });

    test('a login that is refused for a while is tried until it works', async () => {
      const { nats, server, echo } = await interrupt({ token: SECRET });
      const stale = await start({ token: 'other', port: Number(new URL(nats.url).port) });
      let refusals = 0;
      for await (const status of server.natsClient.status())
        if (status.type === 'error' && ++refusals === 3) break;
      await stale.stop();
      await nats.resume();
      expect(await eventually(() => echo('back'))).toBe('back');
    });

    test('a replica can still shut down', async () => {
      const { transport, server } = await interrupt();
      const connection = server.natsClient;
      await Promise.all([server.close(), transport.close()]);
      expect(connection.isClosed()).toBe(true);
    });
  });
});
