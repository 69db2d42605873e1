import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider, { type JWK } from 'oidc-provider';

export const OIDC_AUDIENCE = 'urn:shirabe';

export interface OidcProvider {
  issuer: string;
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

/** The oidc-provider library on loopback. Each account is a client, whose tokens carry the given claims. */
export async function startOidcProvider(
  accounts: Record<string, Record<string, unknown>>,
): Promise<OidcProvider> {
  const server = createServer((request, response) => {
    if (running.isDown) response.writeHead(503).end();
    else void handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client_secret = randomUUID();
  const handlerWith = (keys: JWK[]) =>
    new Provider(issuer, {
      jwks: { keys },
      clients: Object.keys(accounts).map((client_id) => ({
        client_id,
        client_secret,
        grant_types: ['client_credentials'],
        response_types: [],
        token_endpoint_auth_method: 'client_secret_post',
      })),
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          getResourceServerInfo: (_context, audience) => ({ audience, scope: '', accessTokenFormat: 'jwt' }),
        },
      },
      extraTokenClaims: (_context, { clientId = '' }) => accounts[clientId],
      ttl: { ClientCredentials: 600 },
    }).callback();
  let keys = [newKey()];
  let handle = handlerWith(keys);

  const running: OidcProvider = {
    issuer,
    isDown: false,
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
      handle = handlerWith(keys);
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
  return running;
}
