import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { ConfigFile } from '@shirabe/contracts';
import { createLog } from '@shirabe/telemetry';
import { eventually } from '@shirabe/testing';
import { OIDC_AUDIENCE, startOidcProvider } from '@shirabe/testing/oidc';
import { decodeJwt, decodeProtectedHeader, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { startOidc } from './oidc.ts';

let provider;
const started = [];

function verifier(more = {}) {
  const { oidc } = ConfigFile.parse({ oidc: { issuer: provider.issuer, audience: OIDC_AUDIENCE, ...more } });
  started.push(startOidc(oidc, createLog('silent')));
  return started.at(-1);
}
const refused = (oidc, token, code = 'unauthorized') =>
  expect(oidc.callerOf(token)).rejects.toMatchObject({ code });

beforeAll(async () => {
  // The provider warns that it keeps its state in memory.
  jest.spyOn(console, 'warn').mockReturnValue();
  provider = await startOidcProvider({
    admin: {},
    editor: { groups: ['lab', 'editors'] },
    boss: { groups: ['editors', 'it'], realm_access: { roles: ['a'] }, 'https://example.com/groups': 'b' },
  });
});
afterEach(async () => {
  jest.useRealTimers();
  provider.isDown = false;
  await Promise.all(started.splice(0).map((oidc) => oidc.close()));
});
afterAll(() => provider.close());

test("a token gives its groups and their highest role, under a subject that is never Shirabe's own", async () => {
  const oidc = verifier({ roles: { admin: ['it'], writer: ['editors'] } });
  const callerOf = async (account) => oidc.callerOf(await provider.token(account));
  expect(await callerOf('admin')).toEqual({
    subject: `oidc:${provider.issuer}#admin`,
    role: 'reader',
    groups: [],
  });
  expect(await callerOf('editor')).toMatchObject({ role: 'writer', groups: ['lab', 'editors'] });
  expect(await callerOf('boss')).toMatchObject({ role: 'admin' });
});

test('naming the readers shuts out every other user of the issuer', async () => {
  const oidc = verifier({ roles: { reader: ['lab'] } });
  expect(await oidc.callerOf(await provider.token('editor'))).toMatchObject({ role: 'reader' });
  await refused(oidc, await provider.token('boss'), 'forbidden');
});

test.each([
  ['realm_access.roles', ['a']],
  ['https://example.com/groups', ['b']],
  ['no.such.claim', []],
])('groups are read from the claim %s', async (groups_claim, groups) => {
  expect((await verifier({ groups_claim }).callerOf(await provider.token('boss'))).groups).toEqual(groups);
});

test('a token for another audience or issuer, or one that is forged, broken or expired, is refused', async () => {
  const oidc = verifier();
  const token = await provider.token('editor');
  const [header, claims] = [decodeProtectedHeader(token), { ...decodeJwt(token), groups: ['it'] }];
  const [head, , signature] = token.split('.');
  for (const bad of [
    await provider.token('editor', 'urn:another'),
    [head, Buffer.from(JSON.stringify(claims)).toString('base64url'), signature].join('.'),
    new UnsecuredJWT(claims).encode(),
    await new SignJWT(claims).setProtectedHeader({ ...header, alg: 'HS256' }).sign(new Uint8Array(32)),
    await new SignJWT(claims).setProtectedHeader(header).sign((await generateKeyPair('RS256')).privateKey),
    'a.b.c',
  ])
    await refused(oidc, bad);
  await refused(verifier({ issuer: `${provider.issuer}/other`, jwks_uri: `${provider.issuer}/jwks` }), token);

  await oidc.callerOf(token);
  jest.useFakeTimers({ now: Date.now() + 3_600_000, advanceTimers: true });
  await refused(oidc, token);
});

test('a new signing key is taken up when a token needs it, and a withdrawn one is dropped', async () => {
  const [lazy, prompt] = [verifier(), verifier({ refresh_seconds: 1 })];
  const old = await provider.token('editor');
  await Promise.all([lazy.callerOf(old), prompt.callerOf(old)]);
  provider.rotate({ withdraw: true });
  const fresh = await provider.token('editor');
  await eventually(() => lazy.callerOf(fresh));
  await eventually(() => refused(prompt, old));
});

test('while the issuer is down, known keys go on working, and a gateway with none says so and recovers', async () => {
  const token = await provider.token('editor');
  const warm = verifier();
  await warm.callerOf(token);
  provider.isDown = true;
  const cold = verifier();
  await refused(cold, token, 'unavailable');
  expect(await warm.callerOf(token)).toMatchObject({ role: 'reader' });
  provider.isDown = false;
  expect(await cold.callerOf(token)).toMatchObject({ role: 'reader' });
});
