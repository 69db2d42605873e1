import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { ConfigFile } from '@shirabe/contracts';
import { OIDC_BROWSER_CLIENT, startOidcProvider } from '@shirabe/testing/oidc';
import { decodeJwt } from 'jose';
import { OidcClient } from './oidc-client.ts';

// A confidential client. The console's browser tests cover a public one.

const SECRET = 'a secret: with/odd+characters';
const redirect_uri = 'http://127.0.0.1/';
let provider;

beforeAll(async () => {
  // The provider warns that it keeps its state in memory.
  jest.spyOn(console, 'warn').mockReturnValue();
  provider = await startOidcProvider({ aiko: {} }, SECRET);
});
afterAll(() => provider.close());

/** Follows the issuer's redirects as a browser would, up to the one that leaves it. */
async function logIn(more = {}) {
  const { issuer } = provider;
  const settings = { client_id: OIDC_BROWSER_CLIENT, client_secret: SECRET, token: 'id_token', ...more };
  const client = new OidcClient(
    issuer,
    ConfigFile.parse({ oidc: { issuer, audience: 'a', console: settings } }).oidc.console,
  );
  const attempt = await client.start({ redirect_uri, fresh: false });
  const cookies = [];
  let { url } = attempt;
  while (url.startsWith(issuer)) {
    const { headers } = await fetch(url.includes('/interaction/') ? `${url}?account=aiko` : url, {
      redirect: 'manual',
      headers: { cookie: cookies.join('; ') },
    });
    cookies.unshift(...headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
    url = new URL(headers.get('location'), issuer).href;
  }
  return { client, url, checks: attempt.checks };
}

const refusal = (words: string) => ({ code: 'unauthorized', message: expect.stringContaining(words) });

test('an ID token is given and renewed, and a code works once', async () => {
  const { client, ...callback } = await logIn();
  const { token, refresh_token } = await client.finish(callback);
  for (const each of [token, (await client.renew(refresh_token)).token])
    expect(decodeJwt(each)).toMatchObject({ sub: 'aiko', aud: OIDC_BROWSER_CLIENT });
  await expect(client.finish(callback)).rejects.toMatchObject(refusal('invalid_grant'));
});

test("a code is of no use with another tab's state or verifier", async () => {
  const [{ client, url, checks }, { checks: other }] = [await logIn(), await logIn()];
  expect(() => client.finish({ url, checks: other })).toThrow('not begun in this tab');
  await expect(client.finish({ url, checks: { ...checks, verifier: other.verifier } })).rejects.toMatchObject(
    refusal('invalid_grant'),
  );
});

test.each([
  [{ token: 'access_token' }, 'no access_token that is a JWT'],
  [{ client_secret: 'wrong' }, 'client_secret'],
])('with the settings %j, the refusal names the cause', async (settings, cause) => {
  const { client, ...callback } = await logIn(settings);
  await expect(client.finish(callback)).rejects.toMatchObject(refusal(cause));
});
