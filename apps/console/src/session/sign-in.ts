import type { Credentials, Me, OidcAttempt, OidcFinish, OidcStart, SignInLink } from '@shirabe/contracts';
import { api, ApiError, path, request } from '../api/client.ts';
import { stored } from '../stored.ts';
import { session } from './session.ts';

const ATTEMPT = 'shirabe.oidc';

/** After signing out, or being turned away, the issuer must not just send the same user back. */
const wantsAnotherUser = stored('another-user', false);

interface Attempt extends Pick<OidcAttempt, 'checks'> {
  /** The view to come back to. */
  hash: string;
}

async function call<Reply>(
  method: string,
  route: string,
  token: string | null,
  body?: unknown,
): Promise<Reply> {
  return (await (await request(method, route, { token, body })).json()) as Reply;
}

function begin(credentials: Credentials): void {
  wantsAnotherUser.set(false);
  session.set({ ...credentials, began: Date.now() });
}

export async function signInByLink(code: string): Promise<void> {
  begin(await call('POST', '/sign-in/link', null, { code }));
}

export async function signInByKey(key: string): Promise<void> {
  // No header could carry it.
  if (!/^[ -~]+$/.test(key)) throw new ApiError({ code: 'unauthorized', status: 401, detail: '' });
  const me = await call<Me>('GET', '/v1/me', key);
  if (me.subject !== 'admin' || me.key) {
    begin({ token: key });
    return;
  }
  // The admin key can't be revoked, so the browser keeps one that can be.
  const link = await call<SignInLink>('POST', '/v1/sign-in-links', key);
  await signInByLink(link.path.slice(link.path.lastIndexOf('/') + 1));
}

export async function leaveForIssuer(): Promise<void> {
  const start = {
    redirect_uri: location.origin + location.pathname,
    fresh: wantsAnotherUser.get(),
  } satisfies OidcStart;
  const { url, checks } = await call<OidcAttempt>('POST', '/sign-in/oidc', null, start);
  const hash = location.hash.startsWith('#/sign-in') ? '' : location.hash;
  sessionStorage.setItem(ATTEMPT, JSON.stringify({ checks, hash } satisfies Attempt));
  location.assign(url);
}

/** Finishes a sign-in that the issuer has sent back, if there is one. Its code leaves the address bar first. */
export async function returnFromIssuer(): Promise<void> {
  const url = location.origin + location.pathname + location.search;
  if (!new URLSearchParams(location.search).has('state')) return;
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? 'null') as Attempt | null;
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, '', location.pathname + (attempt?.hash ?? ''));
  if (!attempt) return;
  const credentials = await call<Credentials>('POST', '/sign-in/oidc/finish', null, {
    url,
    checks: attempt.checks,
  } satisfies OidcFinish);
  // A user with no role hears of it here, and is not signed in to a console that refuses everything.
  wantsAnotherUser.set(true);
  await call('GET', '/v1/me', credentials.token);
  begin(credentials);
}

export async function signOut(): Promise<void> {
  const keyId = session.get()?.key_id;
  // With the gateway down, the browser still forgets the key, which expires.
  if (keyId) await api.delete(path`/v1/keys/${keyId}`).catch(() => undefined);
  sessionStorage.clear();
  wantsAnotherUser.set(true);
  session.set(null);
}
