import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider, { type ClientMetadata, type JWK } from 'oidc-provider';

export const OIDC_AUDIENCE = 'urn:shirabe';

/** The client that people sign in to, at any port of 127.0.0.1. It is a public one unless given a secret. */
export const OIDC_BROWSER_CLIENT = 'console';

export interface OidcProvider {
  issuer: string;
  /** While true, it honours no refresh token. */
  hasEndedSessions: boolean;
  /** While true, it answers everything with 503. */
  isDown: boolean;
  /** An access token from its token endpoint, for one of the accounts that it was started with. */
  token(account: string, audience?: string): Promise<string>;
  /** Signs with a new key from now on, and publishes the old ones too unless they are withdrawn. */
  rotate(options?: { withdraw?: boolean }): void;
  close(): Promise<void>;
}

function newKey(): JWK {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return { ...privateKey.export({ format: 'jwk' }), kid: randomUUID() };
}

/** A page with a link for each account, in place of passwords and consent. */
async function logIn(
  provider: Provider,
  accounts: string[],
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const accountId = new URL(request.url ?? '', provider.issuer).searchParams.get('account');
  if (accountId === null) {
    const links = [...accounts, 'cancel'].map((name) => `<a href="?account=${name}">${name}</a>`);
    response.writeHead(200, { 'content-type': 'text/html' }).end(links.join(' '));
    return;
  }
  const grant = new provider.Grant({ accountId, clientId: OIDC_BROWSER_CLIENT });
  grant.addOIDCScope('openid');
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(
    request,
    response,
    accounts.includes(accountId) ? result : { error: 'access_denied' },
  );
}

/** The oidc-provider library on loopback. Each account is both a user and a client, whose tokens carry the given claims. */
export async function startOidcProvider(
  accounts: Record<string, Record<string, unknown>>,
  browserSecret?: string,
): Promise<OidcProvider> {
  const server = createServer((request, response) => {
    if (running.isDown) response.writeHead(503).end();
    else if (request.url?.startsWith('/interaction/'))
      void logIn(provider, Object.keys(accounts), request, response);
    else void provider.callback()(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client_secret = randomUUID();
  const providerWith = (keys: JWK[]) =>
    new Provider(issuer, {
      jwks: { keys },
      clients: [
        ...Object.keys(accounts).map((client_id): ClientMetadata => ({
          client_id,
          client_secret,
          grant_types: ['client_credentials'],
          response_types: [],
          token_endpoint_auth_method: 'client_secret_post',
        })),
        {
          client_id: OIDC_BROWSER_CLIENT,
          application_type: 'native',
          redirect_uris: ['http://127.0.0.1/'],
          grant_types: ['authorization_code', 'refresh_token'],
          client_secret: browserSecret,
          token_endpoint_auth_method: browserSecret ? 'client_secret_basic' : 'none',
        },
      ],
      findAccount: (_context, accountId) =>
        running.hasEndedSessions ? undefined : { accountId, claims: () => ({ sub: accountId }) },
      issueRefreshToken: () => true,
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          getResourceServerInfo: (_context, audience) => ({ audience, scope: '', accessTokenFormat: 'jwt' }),
        },
      },
      extraTokenClaims: (_context, token) =>
        accounts['accountId' in token ? token.accountId : (token.clientId ?? '')],
      ttl: {
        ClientCredentials: 600,
        AccessToken: 600,
        IdToken: 600,
        RefreshToken: 600,
        Interaction: 600,
        Session: 600,
        Grant: 600,
      },
    });
  let keys = [newKey()];
  let provider = providerWith(keys);

  const running: OidcProvider = {
    issuer,
    isDown: false,
    hasEndedSessions: false,
    async token(client_id, resource = OIDC_AUDIENCE) {
      const body = new URLSearchParams({
        grant_type: 'client_credentials',
        client_id,
        client_secret,
        resource,
      });
      const response = await fetch(`${issuer}/token`, { method: 'POST', body });
      if (!response.ok) throw new Error(await response.text());
      return ((await response.json()) as { access_token: string }).access_token;
    },
    rotate({ withdraw = false } = {}) {
      keys = [newKey(), ...(withdraw ? [] : keys)];
      provider = providerWith(keys);
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
  return running;
}
